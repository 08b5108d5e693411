import { toHex, zeroHash } from 'viem'
import { defaultMarket, delve, encodeLivenessAction, transcriptsFromEvents } from '../../engine/index.js'

export const [opener, stranger, hub, ...players] = [1, 2, 3, 4, 5, 6, 7].map((n) => toHex(n, { size: 20 }))

/** A started match of the engine alone, with the events that the hub would log. A refused step gives its reason. */
export function createTable(settings = {}) {
  const config = { requiredStake: 100n, clockSeconds: 30, seats: 2, rounds: 1, market: defaultMarket, ...settings }
  const lobby = { id: 7n, phase: 'WAITING_FOR_PLAYERS', opener, pot: 100n * BigInt(config.seats), feeBps: 100 }
  const ctx = { chainId: 1, hub, lobby, config, timestamp: 100n }
  const events = []

  function take(verdict, event) {
    if (!verdict.ok) return verdict.reason
    const { state, phase, recipients } = verdict.value
    Object.assign(ctx, { state: delve.codecs.state.decode(delve.codecs.state.encode(state)), recipients })
    lobby.phase = phase
    events.push({ ...event, lobbyId: lobby.id, step: events.length + 1 })
    ctx.transcripts = transcriptsFromEvents(events, config.seats)
  }
  const action = (actionData) => ({ name: 'ActionCommitted', actionData })

  ctx.state = delve.open(ctx, { opener }).value.state
  for (const entrant of players.slice(0, config.seats))
    ctx.state = delve.enter(ctx, { entrant, stake: 100n }).value.state
  take(delve.start(ctx, { actor: stranger }), action('0x'))

  const move = (chosen, actor = players[chosen.seat]) =>
    take(delve.applyMove(ctx, { actor, move: chosen }), action(delve.codecs.move.encode(chosen)))
  return {
    ctx,
    events,
    move,
    settle: (seat, words = ctx.transcripts[seat].words) => move({ kind: 'SETTLE', seat, words }, stranger),
    reveal: (randomness) => take(delve.applyRandomness(ctx, randomness), { name: 'RandomnessFulfilled', randomness }),
    nudge: (name, subject = zeroHash) =>
      take(
        delve.applyLiveness(ctx, { action: name, subject, actor: stranger }),
        action(encodeLivenessAction(name, subject)),
      ),
  }
}
