/** A stake that is set aside and not posted. It is ready once its table is `confirmations` deep. */
export type Waiting = { stake: bigint; isReady: boolean }

export type StakePlan<Item> = { approve: bigint } | { join: Item[] }

/**
 * The next move for one token, with none of its stakes or approvals on the way. The hub is never allowed more than the
 * stakes that wait. Those that the allowance covers go before it is raised, so a stream of new tables starves none.
 */
export function planStakes<Item extends Waiting>(allowance: bigint, waiting: readonly Item[]): StakePlan<Item> {
  const needed = waiting.reduce((sum, { stake }) => sum + stake, 0n)
  if (allowance > needed) return { approve: needed }
  let left = allowance
  const join = waiting.filter(({ stake, isReady }) => {
    if (!isReady || stake > left) return false
    left -= stake
    return true
  })
  return join.length > 0 || allowance === needed ? { join } : { approve: needed }
}
