import { encodeFunctionData, type Hex } from 'viem'
import { pvpHubAbi as abi, encodeLivenessAction, type GameContext, type GameEngine } from '../../engine/index.js'
import type { Bot } from './createBot.js'
import { chanceOf, pickMove } from './pickMove.js'
import type { Entry, TableScript } from './tableScripts.js'

/** The host, and then its guests. */
export type Party = readonly [Bot, ...Bot[]]

/** A call to the hub, and which bot sends it. */
export type BotCall = { by: Bot; data: Hex }

type Context = GameContext<unknown, unknown>

/** For the House to sit and a dealer to post its bond, beyond any time that a visitor is given. */
const WORKER_PATIENCE_MS = 60_000

const entryCall = (by: Bot, { lobby }: Context, { stake, data }: Entry): BotCall => ({
  by,
  data: encodeFunctionData({ abi, functionName: 'enterLobby', args: [lobby.id, stake, data] }),
})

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
  const gift = script.sponsor?.(ctx)
  if (gift && engine.enter(ctx, { entrant: host.address, ...gift }).ok) return entryCall(host, ctx, gift)

  const seated = bots.filter(({ address }) => ctx.ledger.getParticipantContext(address).joined)
  const lacksVisitor = visitorPatienceMs !== undefined && ctx.lobby.participantCount === seated.length
  const freeSeats = engine.seats(ctx).filter((player) => player === null).length
  const keptSeats = Number(lacksVisitor) + Number(script.houseMultiple !== undefined)
  const entry = freeSeats > 0 && freeSeats <= keptSeats ? undefined : enter(script, script.cancels ? [host] : bots, ctx)
  if (entry) return entry

  if (script.cancels) return hostCall('cancelLobby')
  if (lacksVisitor)
    return ageMs >= visitorPatienceMs && engine.canCancel(ctx, asHost) ? hostCall('cancelLobby') : undefined
  if (engine.start(ctx, asHost).ok) return ageMs >= startDelayMs ? hostCall('startLobby') : undefined
  const isLetDown = engine.dealerOf !== undefined && ageMs >= (visitorPatienceMs ?? 0) + WORKER_PATIENCE_MS
  return isLetDown && engine.canCancel(ctx, asHost) ? hostCall('cancelLobby') : undefined
}

function enter({ engine, houseMultiple }: TableScript, bots: readonly Bot[], ctx: Context): BotCall | undefined {
  const least = engine.entryStake(ctx.config)
  for (const [index, by] of bots.entries()) {
    if (ctx.ledger.getParticipantContext(by.address).joined) continue
    // Where the game allows it, each stakes more than the one before.
    const stakes = houseMultiple ? [least * houseMultiple] : [least * BigInt(index + 1), least]
    const stake = stakes.find((stake) => engine.enter(ctx, { entrant: by.address, stake, data: '0x' }).ok)
    if (stake !== undefined) return entryCall(by, ctx, { stake, data: '0x' })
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
    const reader = { seat, secret: by.secretFor(id) }
    const turn = { ctx, seat, chance: chanceOf(reader.secret, step) }
    const bought = engine.legalEntries?.(ctx, reader).find(({ kind }) => script.buys?.(kind, turn))
    if (bought) return entryCall(by, ctx, bought)
    const chosen = script.strategy?.(ctx.state, turn) ?? pickMove(engine, ctx, reader)
    if (chosen === undefined) continue
    const resigns = by !== bots[0] && step >= resignsAtStep
    const action = (resigns && resignation(engine, ctx, seat)) || engine.codecs.move.encode(chosen)
    return { by, data: encodeFunctionData({ abi, functionName: 'submitLobbyAction', args: [id, action] }) }
  }
  return undefined
}
