import { withoutUrls } from '../../engine/withoutUrls.js'
import type { Resolvers } from '../generated/resolvers.js'
import { failures } from '../lists/listDuties.js'
import { rootConnection } from '../paging/rootConnection.js'
import { unixSeconds } from '../unixSeconds.js'

export const keeperResolvers: Resolvers = {
  Keeper: {
    running: ({ isRunning }) => isRunning,
    seenAt: ({ seenAt }) => unixSeconds(seenAt),
    holding: ({ holding }) => holding && withoutUrls(holding),
    runwaySeconds: ({ runwaySeconds }) => (runwaySeconds === null ? null : BigInt(runwaySeconds)),
    failures: (_keeper, args, { db }) => rootConnection(db, failures, args),
  },
  KeeperQueue: { countedAt: ({ countedAt }) => unixSeconds(countedAt) },
  KeeperKey: {
    low: ({ isLow }) => isLow,
    checkedAt: ({ checkedAt }) => unixSeconds(checkedAt),
    pendingTransactions: ({ pending }) => pending,
    usedElsewhereAt: ({ usedElsewhereAt }) => usedElsewhereAt && unixSeconds(usedElsewhereAt),
  },
  Duty: {
    lobby: ({ lobbyId }, _args, { loaders }) => loaders.lobby.load(lobbyId),
    reason: ({ reason }) => reason && withoutUrls(reason),
    isOpen: ({ closedAt }) => closedAt === null,
    token: ({ token }) => token && { address: token },
    openedAt: ({ openedAt }) => unixSeconds(openedAt),
    updatedAt: ({ updatedAt }) => unixSeconds(updatedAt),
    retryAt: ({ retryAt, closedAt }) => (retryAt && !closedAt ? unixSeconds(retryAt) : null),
    closedAt: ({ closedAt }) => closedAt && unixSeconds(closedAt),
    attempts: ({ number }, args, { pagers }) => pagers.attempts(number, args),
  },
  DutyAttempt: {
    reason: ({ reason }) => reason && withoutUrls(reason),
    attemptedAt: ({ attemptedAt }) => unixSeconds(attemptedAt),
    gasCost: ({ cost }) => cost,
  },
  Stuck: { reason: ({ reason }) => withoutUrls(reason) },
  StuckTotal: { token: ({ token }) => ({ address: token }) },
}
