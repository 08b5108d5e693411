import { encodeFunctionData, type Hex } from 'viem'
import { pvpHubAbi as abi, encodeLivenessAction, type GameContext, type GameEngine } from '../../engine/index.js'
import type { Bot } from './createBot.js'
import { pickMove } from './pickMove.js'
import type { TableScript } from './tableScripts.js'

/** The host, and then its guests. */
export type Party = readonly [Bot, ...Bot[]]

/** A call to the hub, and which bot sends it. */
export type BotCall = { by: Bot; data: Hex }

type Context = GameContext<unknown, unknown>

/**
 * What a table's bots do next, if anything. It goes by the lobby as it stands and remembers nothing, so a skip, a
 * stranger in a seat or a restart needs no handling of its own. All that it knows of the game is its engine.
 *
 * @param ageMs How long the table has been at this lobby.
 */
export function decideCall(script: TableScript, bots: Party, ctx: Context, ageMs: number): BotCall | undefined {
  if (ctx.lobby.phase !== 'WAITING_FOR_PLAYERS') return move(script, bots, ctx)
  const [host] = bots
  const { engine, visitorPatienceMs, startDelayMs = 0 } = script
  const asHost = { actor: host.address, data: '0x' } as const
  const hostCall = (functionName: 'cancelLobby' | 'startLobby'): BotCall => ({
    by: host,
    data: encodeFunctionData({ abi, functionName, args: [ctx.lobby.id, '0x'] }),
  })
  const seated = bots.filter(({ address }) => ctx.ledger.getParticipantContext(address).joined)
  const lacksVisitor = visitorPatienceMs !== undefined && ctx.lobby.participantCount === seated.length
  const isLastSeat = lacksVisitor && engine.seats(ctx).filter((player) => player === null).length === 1
  const entry = isLastSeat ? undefined : enter(script, script.cancels ? [host] : bots, ctx)
  if (entry) return entry

  if (script.cancels) return hostCall('cancelLobby')
  if (lacksVisitor)
    return ageMs >= visitorPatienceMs && engine.canCancel(ctx, asHost) ? hostCall('cancelLobby') : undefined
  return ageMs >= startDelayMs && engine.start(ctx, asHost).ok ? hostCall('startLobby') : undefined
}

function enter({ engine }: TableScript, bots: readonly Bot[], ctx: Context): BotCall | undefined {
  const least = engine.entryStake(ctx.config)
  for (const [index, by] of bots.entries()) {
    if (ctx.ledger.getParticipantContext(by.address).joined) continue
    // Where the game allows it, each stakes more than the one before.
    const stakes = [least * BigInt(index + 1), least]
    const stake = stakes.find((stake) => engine.enter(ctx, { entrant: by.address, stake, data: '0x' }).ok)
    if (stake === undefined) continue
    return { by, data: encodeFunctionData({ abi, functionName: 'enterLobby', args: [ctx.lobby.id, stake, '0x'] }) }
  }
  return undefined
}

/** A transcript game has no `RESIGN`. A seat that owes a packet retires, which is its forced move. */
function resignation(engine: GameEngine, ctx: Context, seat: number): Hex | undefined {
  if (!engine.transcript) return encodeLivenessAction('RESIGN')
  const retirement = engine.forcedMove?.(ctx, seat)
  return retirement === undefined ? undefined : engine.codecs.move.encode(retirement)
}

function move(script: TableScript, bots: Party, ctx: Context): BotCall | undefined {
  const { engine, silent, silentFromStep = 0, resignsAtStep = Infinity } = script
  const { id, step, phase } = ctx.lobby
  // Once play has ended the keeper settles every seat, and a race would only make its calls fail.
  if (engine.transcript && phase === 'IN_PROGRESS') return undefined
  const movers = { all: [], guests: [bots[0]], nobody: bots }[silent && step >= silentFromStep ? silent : 'nobody']
  const seats = engine.seats(ctx)
  for (const seat of engine.seatsToAct(ctx)) {
    const by = movers.find(({ address }) => address === seats[seat])
    if (!by) continue
    const chosen = script.strategy?.(ctx.state) ?? pickMove(engine, ctx, { seat, secret: by.secretFor(id) })
    if (chosen === undefined) continue
    const resigns = by !== bots[0] && step >= resignsAtStep
    const action = (resigns && resignation(engine, ctx, seat)) || engine.codecs.move.encode(chosen)
    return { by, data: encodeFunctionData({ abi, functionName: 'submitLobbyAction', args: [id, action] }) }
  }
  return undefined
}
