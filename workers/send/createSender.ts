import { sql } from 'kysely'
import pLimit from 'p-limit'
import type { Rpc } from '../../chain/createRpc.js'
import type { Db } from '../../db/connect.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { FullPolicy } from '../policy/keeperPolicy.js'
import type { Report } from '../record/createReporter.js'
import { inTurn } from '../record/inTurn.js'
import type { L1Pricer } from './createL1Pricer.js'
import { enterTransaction, type Order } from './enterTransaction.js'
import { readEntries, release } from './journal.js'
import { askForFunds, cannotPay, noteKey, readKey, usedElsewhere } from './keyRecords.js'
import { packCalls } from './packCalls.js'
import { type BudgetedCall, priceCalls } from './priceCalls.js'
import { type Key, offer } from './signVersion.js'

export type SenderOptions = {
  db: Db
  rpc: Rpc
  policy: Pick<FullPolicy, 'maxFeePerGas' | 'dayBudget'>
  l1FeeOf: L1Pricer
  report: Report
  warnOnce: WarnOnce
  signal: AbortSignal
}

export type SendResult = {
  isSent: boolean
  /** The duties that this key has no money or no room for. Every other one has its record. */
  unsent: string[]
  isFull: boolean
}

export type Sender = Key & {
  /** Journals calls as one transaction and broadcasts it. It does not wait for a receipt. */
  send(calls: readonly BudgetedCall[], at: Pick<Order, 'market' | 'mark' | 'mayEnter'>): Promise<SendResult>
}

export function createSender(options: SenderOptions, key: Key): Sender {
  const { db, rpc, policy, l1FeeOf, report, warnOnce, signal } = options
  const { address } = key
  // Some nodes refuse a nonce that comes before its turn.
  const oneAtATime = pLimit(1)

  const send: Sender['send'] = async (budgeted, { market, mark, mayEnter }) => {
    const packed = packCalls(budgeted, address)
    const [state, l1Fee] = await Promise.all([readKey(rpc, address), l1FeeOf(packed)])
    const calls = priceCalls(budgeted, { packed, l1Fee, market, cap: policy.maxFeePerGas })
    signal.throwIfAborted()
    const { recorded, result, isUsedElsewhere } = await inTurn(db, async (tx) => ({
      isUsedElsewhere: await noteKey(tx, state),
      ...(await enterTransaction(tx, {
        key,
        state,
        calls,
        market,
        l1Fee,
        dayBudget: policy.dayBudget,
        mark,
        mayEnter,
      })),
    }))
    report(recorded)
    if (isUsedElsewhere) warnOnce(usedElsewhere(address))
    for (const reason of new Set(recorded.map(({ reason }) => reason)))
      warnOnce(`The keeper leaves some duties for later. ${reason}.`)
    for (const { errand, tooDear } of calls) if (errand && tooDear) warnOnce(`The keeper must wait. ${tooDear}.`)
    if (result === 'unfunded') warnOnce(askForFunds(address))
    if (result === 'unfunded' || result === 'full') {
      const unsent = calls
        .flatMap(({ duty }) => duty?.id ?? [])
        .filter((id) => !recorded.some(({ dutyId }) => dutyId === id))
      return { isSent: false, unsent, isFull: result === 'full' }
    }

    if (result !== 'nothing' && (await offer(options, result)).answer === 'UNFUNDED') {
      warnOnce(askForFunds(address))
      const [entry] = await readEntries(db, sql`id = ${result.id} and status = 'PENDING'`)
      if (entry) report(await inTurn(db, (tx) => release(tx, entry, cannotPay(address))))
    }
    return { isSent: result !== 'nothing', unsent: [], isFull: false }
  }

  return { ...key, send: (calls, at) => oneAtATime(send, calls, at) }
}
