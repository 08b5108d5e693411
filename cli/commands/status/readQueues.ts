import type { KeeperQueueRow, QueueName } from '../../../db/keeperTables.js'
import { type KeeperStatus, SILENT_SECONDS } from '../../../db/readKeeperStatus.js'
import type { Installation } from '../../findInstallation.js'

export type QueueDepth = Omit<KeeperQueueRow, 'countedAt'>

async function askQueues({ context, database, identity }: Installation): Promise<QueueDepth[]> {
  const { settings, log, defer } = context
  const { createQueue, orGiveUp, queueNames } = await import('../../../workers/createQueue.js')
  async function ask(name: QueueName): Promise<QueueDepth> {
    const options = { ...identity, databaseUrl: database.url, redisUrl: settings.REDIS_URL, log }
    const { queue, close } = createQueue(name, options)
    defer(close)
    const [counts, paused] = await orGiveUp(Promise.all([queue.getJobCounts(), queue.isPaused()]))
    const { waiting = 0, prioritized = 0, active = 0, failed = 0 } = counts
    return { name, waiting: waiting + prioritized, active, failed, paused }
  }
  return Promise.all(queueNames.map(ask))
}

/**
 * The depth of each queue, or `null` if they cannot be reached. A keeper that is running may have a Redis that this
 * command was not told of, so without `REDIS_URL` its own counts are taken.
 */
export async function readQueues(
  installation: Installation,
  keeper: KeeperStatus | undefined,
): Promise<QueueDepth[] | null> {
  if (installation.context.settings.REDIS_URL || !keeper?.isRunning) return askQueues(installation).catch(() => null)
  const oldest = keeper.seenAt.getTime() - SILENT_SECONDS * 1000
  const fresh = keeper.queues.filter(({ countedAt }) => countedAt.getTime() > oldest)
  return fresh.length > 0 ? fresh.map(({ countedAt: _countedAt, ...depth }) => depth) : null
}
