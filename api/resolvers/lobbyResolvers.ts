import { isLive, type LobbyHeader, type Settlement } from '../../engine/index.js'
import { knownState } from '../engines/knownState.js'
import type { LobbyResolvers } from '../generated/resolvers.js'
import type { Observation } from '../loaders/loadObservations.js'
import { unixSeconds } from '../unixSeconds.js'

export type LobbySettlement = Settlement & { remaining: bigint; deferred: boolean }

/** The lobby and its observation are read by two statements, and the indexer may have moved on between them. */
function isAbout(lobby: LobbyHeader, observation: Observation | undefined): observation is Observation {
  return observation?.stateDigest === lobby.stateDigest
}

function isUsable(lobby: LobbyHeader, observation: Observation | undefined): observation is Observation {
  return isAbout(lobby, observation) && !observation.pending && observation.problem === null
}

export const lobbyResolvers: LobbyResolvers = {
  game: ({ game }) => ({ address: game }),
  token: ({ token }) => ({ address: token }),
  gameState: async (lobby, _args, context) => (await knownState(lobby, context)) ?? '0x',
  participants: ({ id }, args, { pagers }) => pagers.participants(id, args),
  contributions: ({ id }, args, { pagers }) => pagers.contributions(id, args),
  steps: ({ id }, args, { pagers }) => pagers.steps(id, args),
  randomnessRequests: ({ id }, args, { pagers }) => pagers.randomnessRequests(id, args),
  claims: ({ id }, args, { pagers }) => pagers.claims(id, args),
  refunds: ({ id }, args, { pagers }) => pagers.refunds(id, args),
  duties: ({ id }, args, { pagers }) => pagers.duties(id, args),

  async claimQuotes(lobby, args, { pagers, loaders }) {
    const quotes = pagers.claimQuotes(lobby.id, args)
    if (lobby.mode !== 'CLAIMABLE' || lobby.held === 0n) {
      return { ...quotes, page: async () => ({ rows: [], hasNextPage: false }), count: async () => 0 }
    }
    return isUsable(lobby, await loaders.observation.load(lobby.id)) ? quotes : null
  },

  async waits(lobby, _args, { loaders }) {
    if (!isLive(lobby.phase)) return []
    const observation = await loaders.observation.load(lobby.id)
    return isUsable(lobby, observation) ? observation.waits : null
  },

  async problem(lobby, _args, { loaders }) {
    const observation = await loaders.observation.load(lobby.id)
    return isAbout(lobby, observation) ? observation.problem : null
  },

  async settlement({ id, phase, held }, _args, { loaders }) {
    const settlement = phase === 'RESOLVED' ? await loaders.settlement.load(id) : undefined
    if (!settlement) return null
    return { ...settlement, remaining: held, deferred: settlement.mode === 'IMMEDIATE' && held > 0n }
  },

  async replay({ id, position }, _args, { loaders }) {
    const verdict = await loaders.replay.load(id)
    if (!verdict) return { status: 'PENDING', engineBuild: null }
    // Later events cannot undo a divergence, but any other verdict has to cover them all.
    const stands = verdict.status === 'DIVERGED' || verdict.position >= position
    return { status: stands ? verdict.status : 'PENDING', engineBuild: verdict.engineBuild }
  },

  async stuck({ id, held, stateDigest }, _args, { loaders }) {
    const report = held > 0n ? await loaders.stuck.load(id) : undefined
    return report?.stateDigest === stateDigest ? { ...report, since: unixSeconds(report.since) } : null
  },

  async final({ blockNumber }, _args, { syncStatus }) {
    const finalizedBlock = (await syncStatus())?.finalizedBlock ?? null
    return finalizedBlock !== null && blockNumber <= finalizedBlock
  },
}
