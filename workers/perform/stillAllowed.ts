import { simulate } from '../../chain/transact.js'
import type { Tender } from '../send/createTender.js'
import { type Chooser, hasMovedOn } from './chooseCall.js'
import { rehearse } from './rehearse.js'

/** Simulates a pending transaction's calls again, each in the way that it would be made. */
export const stillAllowed =
  (chooser: Chooser): Tender['stillAllowed'] =>
  async ({ address: from }, calls, { gasLimit }, at) => {
    const { rpc, hub } = chooser
    const [first] = calls
    if (!first) return []
    if (!first.isBatched) {
      const isAllowed = (await simulate(rpc, from, first, at)).ok
      // An earlier nonce of ours, sent again after a reorg, may have yet to bring the lobby to this step.
      const isAhead = isAllowed && at === 'pending' && !(await simulate(rpc, from, first, 'latest')).ok
      return isAllowed && (isAhead || !first.duty || !(await hasMovedOn(chooser, first.duty))) ? calls : []
    }
    const batched = calls.flatMap(({ to, data, duty }) => (duty ? [{ to, data, duty }] : []))
    const results = await rehearse({ rpc, hub, from, gasLimit, at }, batched)
    return calls.filter((_, index) => ['fit', 'untried'].includes(results[index]?.verdict ?? ''))
  }
