import { setImmediate as nextTurn } from 'node:timers/promises'
import pg from 'pg'
import type { Reader, Readers } from './createReaders.js'
import type { Statement } from './createSender.js'

export type SnapshotRules = {
  /** For one statement. A snapshot has twice that in all. */
  timeoutMs: number
  /** For a connection. */
  waitMs: number
  /** What a statement fails with when each runs out. */
  timedOut(): Error
  busy(): Error
}

/** One user of a snapshot. After one of its statements has timed out, no more of them are sent. */
export type Member = { hasLeft: boolean; timeout?: Error }
export type Read = Statement & { member: Member }

export type Snapshot = {
  /** Not after `onClosed`: the transaction may have begun, and a newcomer could miss a write that it has seen. */
  join(): void
  read(read: Read): void
  leave(): void
}

const MAX_MEMBERS = 32
/** A batch cannot be called back, so this bounds the work that outlives a snapshot's time. */
const MAX_BATCH = 32
const QUERY_CANCELED = '57014'

const control = (text: string): Statement => ({ text, values: [], resolve() {}, reject() {} })
const BEGIN = control('begin isolation level repeatable read, read only')
// Going back to it after a failed statement keeps the snapshot, so that the other statements need not fail.
const SAVEPOINT = control('savepoint intact')
const RECOVER = control('rollback to intact')
const END = control('rollback')

/**
 * One read-only transaction, whose first member is the caller. It begins in the next turn of the event loop at the
 * earliest, and ends when its last member leaves. The statements that are asked for in one turn travel together.
 */
export function startSnapshot(readers: Readers, rules: SnapshotRules, onClosed: () => void): Snapshot {
  let members = 1
  let joined = 1
  let isOpen = true
  let queue: Read[] = []
  let batch: Read[] = []
  let failure: Error | undefined
  let wake = (): void => {}
  let timer = setTimeout(() => fail(rules.busy()), rules.waitMs)

  function close(): void {
    if (isOpen) onClosed()
    isOpen = false
  }

  function fail(error: Error): void {
    failure ??= error
    close()
    for (const read of [...batch, ...queue.splice(0)]) read.reject(failure)
    wake()
  }

  /** Fails one read of the batch, and puts back those that it kept from running. */
  function failOne(index: number, error: pg.DatabaseError): void {
    const { member, reject } = batch[index] as Read
    if (error.code === QUERY_CANCELED) member.timeout = rules.timedOut()
    reject(member.timeout ?? error)
    queue = [...batch.slice(index + 1), ...queue]
  }

  function isWanted({ member, reject }: Read): boolean {
    if (member.timeout) reject(member.timeout)
    return !member.hasLeft && !member.timeout
  }

  async function run({ send, isEmbedded }: Reader): Promise<boolean> {
    close()
    clearTimeout(timer)
    timer = setTimeout(() => fail(rules.timedOut()), 2 * rules.timeoutMs)
    // A large page's estimate can start the JIT compiler, which then takes far longer than the statement.
    const settings = `select set_config('statement_timeout', '${rules.timeoutMs}', true), set_config('jit', 'off', true)`
    const limitTime = isEmbedded ? [] : [control(settings)]
    let opening = [BEGIN, ...limitTime, SAVEPOINT]
    let hasBegun = false
    while (members > 0 && !failure) {
      if (queue.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve
        })
        await nextTurn()
      }
      batch = queue.splice(0, MAX_BATCH).filter(isWanted)
      if (batch.length === 0) continue
      hasBegun = true
      // Nothing can interrupt the embedded database, but its client need not wait for it.
      const patience = isEmbedded ? setTimeout(() => fail(rules.timedOut()), rules.timeoutMs) : undefined
      const failed = await send([...opening, ...batch])
      clearTimeout(patience)
      if (failed) {
        const index = failed.index - opening.length
        if (!(failed.error instanceof pg.DatabaseError && batch[index]) || isFatal(failed.error)) throw failed.error
        failOne(index, failed.error)
      }
      opening = failed ? [RECOVER] : []
      batch = []
      if (queue.length > 0) await nextTurn()
    }
    return !hasBegun || (await send([END])) === undefined
  }

  nextTurn()
    .then(() => readers(run))
    .catch(fail)
    .finally(() => clearTimeout(timer))

  return {
    join() {
      members++
      if (++joined === MAX_MEMBERS) close()
    },
    read(read) {
      if (failure) return read.reject(failure)
      queue.push(read)
      wake()
    },
    leave() {
      if (--members === 0) wake()
    },
  }
}

/** By its class, as the server translates the word for its severity. */
const isFatal = ({ code = '' }: pg.DatabaseError): boolean => /^(08|57P|25P03)/.test(code)
