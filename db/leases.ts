import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { CompiledQuery, type RawBuilder, sql } from 'kysely'
import type { Logger } from 'pino'
import type { Db } from './connect.js'
import { runLoop } from './runLoop.js'
import { runTogether } from './runTogether.js'

/** One term as a role's leader. */
export type Lease = { role: string; holder: string }

export class LeaseLost extends Error {
  override name = 'LeaseLost'
  constructor({ role }: Lease) {
    super(`Another process has taken over the ${role} role`)
  }
}

/**
 * The first statement of a leader's every transaction. It finds no row once the lease is another's, and until the
 * commit its lock keeps the row from being deleted, which is the only way to take a lease over. Renewals pass.
 */
export const FENCE_SQL = 'select 1 from leases where role = $1 and holder = $2 for key share'

/** A transaction that commits only if the lease is held throughout, however long its process was paused. */
export function fenced<T>(db: Db, lease: Lease, write: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (tx) => {
    const { rows } = await tx.executeQuery(CompiledQuery.raw(FENCE_SQL, [lease.role, lease.holder]))
    if (rows.length === 0) throw new LeaseLost(lease)
    return write(tx)
  })
}

export type LeaseOptions = { db: Db; role: string; seconds: number; log: Logger }

const expiry = (seconds: number): RawBuilder<Date> => sql<Date>`now() + make_interval(secs => ${seconds})`

const DELETE_EXPIRED = 'delete from leases where role = $1 and expires_at < now()'
const EVICT_AFTER_MS = 2000

/**
 * A leader that was paused inside a transaction still holds its fence. If that was half way through sending a
 * statement, no time-out of the server's applies, so its sessions are ended from here.
 */
async function deleteExpired({ db, role, log }: LeaseOptions): Promise<void> {
  const evict = sql`
    select pg_terminate_backend(holder.pid) from pg_stat_activity waiter
    join pg_stat_activity holder on holder.pid = any(pg_blocking_pids(waiter.pid))
    where waiter.datname = current_database() and waiter.query = ${DELETE_EXPIRED}
      and holder.application_name = waiter.application_name and holder.query <> waiter.query`
  const failed = (error: unknown): void => log.debug({ err: error }, 'The last leader could not be disconnected')
  const timer = setInterval(() => evict.execute(db).catch(failed), EVICT_AFTER_MS)
  await db.executeQuery(CompiledQuery.raw(DELETE_EXPIRED, [role])).finally(() => clearInterval(timer))
}

export async function tryLease(options: LeaseOptions): Promise<Lease | undefined> {
  const { db, role, seconds } = options
  await deleteExpired(options)
  return db
    .insertInto('leases')
    .values({ role, holder: randomUUID(), expiresAt: expiry(seconds) })
    .onConflict((conflict) => conflict.doNothing())
    .returning(['role', 'holder'])
    .executeTakeFirst()
}

export type Term = (lease: Lease, signal: AbortSignal) => Promise<void>

/** Renews a lease while `term` runs, aborts the term if the lease is lost, and gives it up at the end. */
export async function holdLease(options: LeaseOptions, lease: Lease, signal: AbortSignal, term: Term): Promise<void> {
  const { db, seconds, log } = options
  const isOurs = sql<boolean>`role = ${lease.role} and holder = ${lease.holder}`

  async function renew(signal: AbortSignal): Promise<void> {
    while (await sleep((seconds * 1000) / 4, true, { signal }).catch(() => false)) {
      // While the database is away nobody else can take over either, so a failure here is no loss.
      const renewal = db
        .updateTable('leases')
        .set({ expiresAt: expiry(seconds) })
        .where(isOurs)
      const result = await renewal.executeTakeFirst().catch(() => undefined)
      if (result?.numUpdatedRows === 0n) return log.warn(new LeaseLost(lease).message)
    }
  }

  try {
    await runTogether(signal, [renew, (signal) => term(lease, signal)])
  } finally {
    // If this fails, the lease runs out by itself.
    await db
      .deleteFrom('leases')
      .where(isOurs)
      .execute()
      .catch(() => {})
  }
}

/** Stands by until the role is free, leads it, and stands by again if it is taken over; until `signal` aborts. */
export function lead(options: LeaseOptions, signal: AbortSignal, term: Term): Promise<void> {
  const { role, seconds, log } = options
  let isStandby = false
  return runLoop({
    name: `The ${role} role`,
    async step() {
      const lease = await tryLease(options)
      if (!lease && !isStandby) log.info(`Standing by: another process leads the ${role} role`)
      if (lease && isStandby) log.info(`Taking over the ${role} role`)
      isStandby = !lease
      if (lease) await holdLease(options, lease, signal, term)
      return false
    },
    alarm: (ms) => sleep(ms, undefined, { signal }).catch(() => {}),
    pollMs: Math.min(1000, (seconds * 1000) / 4),
    signal,
    log,
  })
}
