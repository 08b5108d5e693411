import { expect, it } from 'vitest'
import { measureIdle } from '../../bench/keeper/measureIdle.js'
import { withStage } from '../../bench/keeper/withStage.js'

const LOBBIES = 20_000
/** Following the head, and the checks of the keys' and the hub's balances, which go by the clock. */
const ROUTINE = /^eth_(getBlockByNumber|getBlockByHash|getLogs|getBalance|getTransactionCount)$/

it('does no more for a block with 20,000 live lobbies that have nothing due than with 100', async () => {
  const [few, many] = await withStage((stage) => measureIdle(stage, { lobbies: LOBBIES, blocks: 5, blockSeconds: 1 }))
  expect([few.lobbies, many.lobbies]).toEqual([100, LOBBIES])

  expect(Object.keys(many.workersCalls).filter((method) => !ROUTINE.test(method))).toEqual([])
  const total = ({ indexerCalls, workersCalls }) =>
    [indexerCalls, workersCalls].flatMap(Object.values).reduce((sum, calls) => sum + calls)
  // Some work goes by the clock, so the counts are never quite equal. Work for each lobby would be 200 times as much.
  expect(total(many)).toBeLessThan(2 * total(few))
  for (const count of ['statements', 'rows', 'buffers']) expect(many[count], count).toBeLessThan(2 * few[count])
})
