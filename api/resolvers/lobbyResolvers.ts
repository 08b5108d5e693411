import DataLoader from 'dataloader'
import type { Settlement } from '../../engine/index.js'
import { knownState } from '../engines/knownState.js'
import type { LobbyResolvers } from '../generated/resolvers.js'
import { loadOpenings } from '../loaders/loadOpenings.js'
import { perRequest } from '../perRequest.js'
import { unixSeconds } from '../unixSeconds.js'
import { isFinalLobby } from '../viewer/finality.js'
import { observationOf, settlementOf, waitsOf } from '../viewer/lobbyState.js'

export type LobbySettlement = Settlement & { remaining: bigint; deferred: boolean }

const openings = perRequest(
  ({ db, syncStatus }) =>
    new DataLoader(async (ids: readonly bigint[]) => loadOpenings(db, ids, (await syncStatus())?.projectedCount ?? 0n)),
)

export const lobbyResolvers: LobbyResolvers = {
  game: ({ game }) => ({ address: game }),
  token: ({ token }) => ({ address: token }),
  gameState: async (lobby, _args, context) => (await knownState(lobby, context)) ?? '0x',
  historical: ({ past }) => past !== undefined,
  asOf: ({ past }) => past?.timestamp ?? null,
  viewer: (lobby, { address }) => ({ lobby, address }),
  final: (lobby, _args, context) => isFinalLobby(lobby, context),
  transactionHash: ({ id, past }, _args, context) => past?.entries[0]?.transactionHash ?? openings(context).load(id),
  waits: (lobby, _args, context) => waitsOf(lobby, context),
  problem: async (lobby, _args, context) => (await observationOf(lobby, context))?.problem ?? null,

  async nextDeadline(lobby, _args, context) {
    const deadlines = ((await waitsOf(lobby, context)) ?? []).flatMap(({ dueAt, forfeitAt }) => [dueAt, forfeitAt])
    return deadlines.reduce<bigint | null>((soonest, at) => (at > 0n && at <= (soonest ?? at) ? at : soonest), null)
  },

  async settlement(lobby, _args, context) {
    const settlement = await settlementOf(lobby, context)
    if (!settlement) return null
    return { ...settlement, remaining: lobby.held, deferred: settlement.mode === 'IMMEDIATE' && lobby.held > 0n }
  },

  async replay(lobby, _args, { loaders }) {
    const [verdict, present] = await Promise.all([
      loaders.replay.load(lobby.id),
      lobby.past && loaders.lobby.load(lobby.id),
    ])
    if (!verdict) return { status: 'PENDING', engineBuild: null }
    // Later events cannot undo a divergence, but any other verdict has to cover them all.
    const stands = verdict.status === 'DIVERGED' || verdict.position >= (present ?? lobby).position
    return { status: stands ? verdict.status : 'PENDING', engineBuild: verdict.engineBuild }
  },

  async stuck({ id, held, stateDigest, past }, _args, { loaders }) {
    const report = held > 0n && !past ? await loaders.stuck.load(id) : undefined
    return report?.stateDigest === stateDigest ? { ...report, since: unixSeconds(report.since) } : null
  },
}
