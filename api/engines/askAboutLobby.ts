import type * as z from 'zod'
import { decodeContext, type GameContext, type GameEngine } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { Lobby } from '../viewer/sources.js'
import { engineOf } from './engineOf.js'
import { knownState } from './knownState.js'

export type Match = GameContext<unknown, unknown>

/** Asks about a lobby's config alone, which is known even where its state is not. */
export async function ofConfig<Answer>(
  lobby: Lobby,
  context: Context,
  shape: z.ZodType<Answer>,
  ask: (engine: GameEngine, config: unknown) => unknown,
): Promise<Answer | null> {
  const engine = await engineOf(lobby.game, context)
  if (!engine) return null
  return context.askEngine({ engine, lobby, shape, ask: () => ask(engine, engine.codecs.config.decode(lobby.config)) })
}

const max = (a: bigint | null, b: bigint): bigint => (a !== null && a > b ? a : b)

/** Asks about a lobby as a call at the chain's head would find it or, for a lobby of the past, as one did then. */
export async function ofMatch<Answer>(
  lobby: Lobby,
  context: Context,
  shape: z.ZodType<Answer>,
  ask: (engine: GameEngine, match: Match) => unknown,
  { withTranscripts = false, inNextBlock = false } = {},
): Promise<Answer | null> {
  const [engine, gameState, chain] = await Promise.all([
    engineOf(lobby.game, context),
    knownState(lobby, context),
    context.syncStatus(),
  ])
  if (!engine || !gameState || !chain) return null
  const transcripts = withTranscripts && engine.transcript ? await context.transcripts(lobby) : undefined
  // The head is older than the lobby while a reorg is being taken in.
  const { blockNumber, timestamp } = lobby.past ?? {
    blockNumber: max(chain.headBlock, lobby.blockNumber),
    timestamp: max(inNextBlock ? chain.chainTime : chain.headTimestamp, lobby.changedAt),
  }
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

/** For a field that cannot be null: there, a broken engine would take the whole page with it. */
export function unlessEngineFails<Answer>(answer: Promise<Answer>): Promise<Answer | null> {
  return answer.catch((error) => {
    if (error?.extensions?.code === 'ENGINE_ERROR') return null
    throw error
  })
}
