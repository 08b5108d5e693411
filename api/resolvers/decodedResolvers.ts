import type { Address, Hex } from 'viem'
import * as z from 'zod'
import { decodeContext, type GameContext, type GameEngine, type Json, type LobbyHeader } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import { engineOf } from '../engines/engineOf.js'
import { knownState } from '../engines/knownState.js'
import { listLegalMoves } from '../engines/listLegalMoves.js'
import type { LobbyResolvers } from '../generated/resolvers.js'
import { refusal } from '../refusal.js'

type Match = GameContext<unknown, unknown>

const matching = <Text>(pattern: RegExp, message: string): z.ZodType<Text> =>
  z.custom<Text>((value) => typeof value === 'string' && pattern.test(value), message)

const json = z.custom<Json>()
const address = matching<Address>(/^0x[0-9a-f]{40}$/i, 'must be an address')
const data = matching<Hex>(/^0x([0-9a-f]{2})*$/i, 'must be bytes')
const shapes = {
  offeringId: z.string().nullable(),
  stake: matching<string>(/^\d+$/, 'must be a bigint').transform(BigInt),
  seats: z.array(address.nullable()),
  seatsToAct: z.array(z.int32().min(0)),
  legalMoves: z.array(z.object({ move: json, data, undo: z.boolean(), forced: z.boolean() })),
  outcome: z.object({ ranking: z.array(z.array(address)), reason: z.string() }).nullable(),
}

/** Asks about a lobby's config alone, which is known even where its state is not. */
async function ofConfig<Answer>(
  lobby: LobbyHeader,
  context: Context,
  shape: z.ZodType<Answer>,
  ask: (engine: GameEngine, config: unknown) => unknown,
): Promise<Answer | null> {
  const engine = await engineOf(lobby.game, context)
  if (!engine) return null
  return context.askEngine({ engine, lobby, shape, ask: () => ask(engine, engine.codecs.config.decode(lobby.config)) })
}

const max = (a: bigint | null, b: bigint): bigint => (a !== null && a > b ? a : b)

/** Asks about a lobby as a call at the chain's head would find it. */
async function ofMatch<Answer>(
  lobby: LobbyHeader,
  context: Context,
  shape: z.ZodType<Answer>,
  ask: (engine: GameEngine, match: Match) => unknown,
  { withTranscripts = false } = {},
): Promise<Answer | null> {
  const [engine, gameState, chain] = await Promise.all([
    engineOf(lobby.game, context),
    knownState(lobby, context),
    context.syncStatus(),
  ])
  if (!engine || !gameState || !chain) return null
  const transcripts = withTranscripts && engine.transcript ? await context.transcripts(lobby) : undefined
  // Another statement read the head, which may therefore be older than the lobby.
  const [blockNumber, timestamp] = [max(chain.headBlock, lobby.blockNumber), max(chain.headTimestamp, lobby.changedAt)]
  const scope = {
    lobby: { ...lobby, gameState },
    chainId: Number(chain.chainId),
    hub: chain.hub,
    blockNumber,
    timestamp,
  }
  return context.askEngine({
    engine,
    lobby,
    shape,
    ask: (ledger) =>
      ask(engine, { ...decodeContext(engine, { ...scope, ledger }), ...(transcripts && { transcripts }) }),
  })
}

/** One query may span games with different seats, so a seat that a lobby lacks is no error. */
function hasSeat(engine: GameEngine, match: Match, seat: number | null): boolean {
  if (seat !== null && seat < 0) throw refusal('BAD_USER_INPUT', `\`seat\` is ${seat}. Seats count from 0.`)
  return seat === null || seat < engine.seats(match).length
}

const inPlay = { withTranscripts: true }

/** The fields of a lobby that its engine answers. */
export const decodedResolvers: LobbyResolvers = {
  decodedConfig: (lobby, _args, context) => ofConfig(lobby, context, json, (_engine, config) => config),
  entryStake: (lobby, _args, context) =>
    ofConfig(lobby, context, shapes.stake, (engine, config) => engine.entryStake(config)),
  async offering(lobby, _args, context) {
    const id = await ofConfig(lobby, context, shapes.offeringId, (engine, config) => engine.offeringOf(config))
    return (await engineOf(lobby.game, context))?.descriptor.offerings.find((one) => one.id === id) ?? null
  },

  decodedState: (lobby, _args, context) => ofMatch(lobby, context, json, (_engine, { state }) => state),
  seats: (lobby, _args, context) => ofMatch(lobby, context, shapes.seats, (engine, match) => engine.seats(match)),
  seatsToAct: (lobby, _args, context) =>
    ofMatch(lobby, context, shapes.seatsToAct, (engine, match) => engine.seatsToAct(match), inPlay),
  view: (lobby, { seat = null }, context) =>
    ofMatch(
      lobby,
      context,
      json,
      (engine, match) => (hasSeat(engine, match, seat) ? engine.view(match, { seat }) : null),
      inPlay,
    ),
  legalMoves: (lobby, { seat = null }, context) =>
    ofMatch(
      lobby,
      context,
      shapes.legalMoves,
      (engine, match) => (hasSeat(engine, match, seat) ? listLegalMoves(engine, match, seat) : []),
      inPlay,
    ),
  outcome: (lobby, _args, context) => ofMatch(lobby, context, shapes.outcome, (engine, match) => engine.outcome(match)),
}
