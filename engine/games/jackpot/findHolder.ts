import type { Address } from 'viem'
import type { Ledger } from '../../ledger/createLedger.js'

/** Who made the first contribution whose `cumulativePot` is above the ticket; `undefined` if the ledger lacks it. */
export function findHolder(ledger: Ledger, contributionCount: number, ticket: bigint): Address | undefined {
  let [low, high] = [0, contributionCount]
  while (low < high) {
    const middle = (low + high) >>> 1
    const record = ledger.getContribution(middle)
    if (!record) return undefined
    if (record.cumulativePot > ticket) high = middle
    else low = middle + 1
  }
  return ledger.getContribution(low)?.participant
}
