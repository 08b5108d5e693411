import { setTimeout as sleep } from 'node:timers/promises'
import { createPostgresBackend, Queue, Worker } from 'bullmq'
import { Redis } from 'ioredis'
import type { Logger } from 'pino'
import type { HubIdentity } from '../db/bindDatabase.js'
import { connectionOptions } from '../db/connect.js'
import type { Duty } from './duty.js'

export type QueueOptions = HubIdentity & { databaseUrl: string; redisUrl: string | undefined; log: Logger }

export type DutyQueue = {
  /** A duty whose job is still waiting or running is not added again. */
  add(duties: readonly Duty[]): Promise<void>
  work(perform: (duty: Duty) => Promise<void>): void
  counts(): Promise<{ waiting: number; active: number }>
  close(): Promise<void>
}

const DUTIES_AT_ONCE = 16
/** BullMQ serves jobs with no priority first, so a deadline never waits behind a thousand refunds. */
const PAYMENT_PRIORITY = 1
/** A killed worker's job keeps its id from being planned again until its lock runs out. */
const LOCK_MS = 8000
/** BullMQ waits for ever for a server that is away. */
const PATIENCE_MS = 3000

function orGiveUp<T>(work: Promise<T>): Promise<T> {
  const timer = new AbortController()
  const timeout = sleep(PATIENCE_MS, undefined, { signal: timer.signal }).then(() => {
    throw new Error(`The queue did not answer within ${PATIENCE_MS} ms`)
  })
  return Promise.race([work, timeout]).finally(() => timer.abort())
}

/** BullMQ, on Redis if there is one and else on the database. A finished job is removed, which frees its id. */
export function openQueue({ chainId, hub, databaseUrl, redisUrl, log }: QueueOptions): DutyQueue {
  const name = `duties-${chainId}-${hub}`
  const onError = (error: Error): void => log.debug({ err: error }, 'The queue had an error')
  const redis = redisUrl ? new Redis(redisUrl, { maxRetriesPerRequest: null }).on('error', onError) : undefined
  const postgres = { ...connectionOptions(databaseUrl), max: 4, migrate: true }
  const forJobs = { defaultJobOptions: { removeOnComplete: true, removeOnFail: true } }
  const forWorker = { concurrency: DUTIES_AT_ONCE, lockDuration: LOCK_MS, stalledInterval: LOCK_MS / 2 }

  const queue = redis
    ? new Queue<Duty>(name, { connection: redis, ...forJobs })
    : new Queue(name, { connection: postgres, ...forJobs }, createPostgresBackend)
  queue.on('error', onError)
  let worker: Pick<Worker, 'close'> | undefined

  return {
    async add(duties) {
      const jobs = duties.map((duty) => ({
        name: duty.actions[0]?.kind ?? 'none',
        data: duty,
        opts: { jobId: duty.jobId, ...(duty.step === undefined && { priority: PAYMENT_PRIORITY }) },
      }))
      if (jobs.length > 0) await orGiveUp(queue.addBulk(jobs))
    },
    work(perform) {
      const process = ({ data }: { data: Duty }): Promise<void> => perform(data)
      worker = redis
        ? new Worker(name, process, { connection: redis, ...forWorker }).on('error', onError)
        : new Worker(name, process, { connection: postgres, ...forWorker }, createPostgresBackend).on('error', onError)
    },
    async counts() {
      const {
        waiting = 0,
        prioritized = 0,
        active = 0,
      } = await orGiveUp(queue.getJobCounts('waiting', 'prioritized', 'active'))
      return { waiting: waiting + prioritized, active }
    },
    async close() {
      await orGiveUp(Promise.all([worker?.close(), queue.close()])).catch(onError)
      redis?.disconnect()
    },
  }
}
