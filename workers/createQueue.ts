import { createPostgresBackend, Queue, Worker } from 'bullmq'
import { Redis } from 'ioredis'
import type { Logger } from 'pino'
import type { HubIdentity } from '../db/bindDatabase.js'
import { connectionOptions } from '../db/connect.js'
import type { QueueName } from '../db/keeperTables.js'

export type QueueOptions = HubIdentity & { databaseUrl: string; redisUrl: string | undefined; log: Logger }

/** A job only names duties. All that is known of them is in the database. */
export type JobData = { dutyIds: string[] }

export type BullQueue<Data = JobData> = {
  queue: Queue<Data, unknown, string, Data, unknown, string>
  /** Takes this queue's jobs in this process too. A job that throws is kept as failed. */
  work(perform: (data: Data) => Promise<void>, concurrency: number): void
  close(): Promise<void>
}

export const queueNames: readonly QueueName[] = ['moves', 'payments']

/** A killed worker's job goes to another when its lock has run out. */
const LOCK_MS = 6000
const FAILED_JOBS_KEPT = 200
/** BullMQ waits for ever for a server that is away. */
const PATIENCE_MS = 3000

export function orGiveUp<T>(work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`The queue did not answer within ${PATIENCE_MS} ms`)), PATIENCE_MS)
  })
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer))
}

/** A BullMQ queue, on Redis if there is one and else on the database. */
export function createQueue<Data = JobData>(
  kind: string,
  { chainId, hub, databaseUrl, redisUrl, log }: QueueOptions,
): BullQueue<Data> {
  const name = `${kind}-${chainId}-${hub}`
  const onError = (error: Error): void => log.debug({ err: error }, 'The queue had an error')
  const redis = redisUrl ? new Redis(redisUrl, { maxRetriesPerRequest: null }).on('error', onError) : undefined
  const postgres = { ...connectionOptions(databaseUrl), max: 2, migrate: true }
  const forJobs = { defaultJobOptions: { removeOnComplete: true, removeOnFail: FAILED_JOBS_KEPT, stackTraceLimit: 0 } }

  // BullMQ's own check of Redis prints to the console. `checkRedis` makes the same, and logs it.
  const queue: BullQueue<Data>['queue'] = redis
    ? new Queue(name, { connection: redis, skipVersionCheck: true, ...forJobs })
    : (new Queue(
        name,
        { connection: postgres, ...forJobs },
        createPostgresBackend,
      ) as unknown as BullQueue<Data>['queue'])
  queue.on('error', onError)
  let worker: Pick<Worker, 'close'> | undefined

  return {
    queue,
    work(perform, concurrency) {
      const process = ({ data }: { data: Data }): Promise<void> => perform(data)
      const options = { concurrency, lockDuration: LOCK_MS, stalledInterval: LOCK_MS / 2 }
      worker = redis
        ? new Worker(name, process, { connection: redis, skipVersionCheck: true, ...options }).on('error', onError)
        : new Worker(name, process, { connection: postgres, ...options }, createPostgresBackend).on('error', onError)
    },
    async close() {
      await orGiveUp(Promise.all([worker?.close(), queue.close()])).catch(onError)
      redis?.disconnect()
    },
  }
}
