import type { Address } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { readHub, readLogTail } from '../../chain/hubViews.js'
import { SetupError } from '../../engine/setupError.js'
import { catchUp } from './catchUp.js'
import { checkRecentHashes } from './checkRecentHashes.js'
import type { HubLog } from './followChain.js'
import { readAhead } from './readAhead.js'
import type { LogPages } from './rpcLogs.js'

export type ProvedLogOptions = { rpc: Rpc; hub: Address; pages: LogPages; startBlock: bigint | undefined }

/** Verified while the database is storing the ones before. They are then stored together. */
const STRETCHES_AHEAD = 2

/** The log of our own hub, which proves itself whole. */
export function provedLog({ rpc, hub, pages, startBlock }: ProvedLogOptions): HubLog {
  return {
    async firstBlock(head) {
      const deployedAt = await readHub(rpc, { hub, at: head.hash }, 'startBlock')
      if (startBlock === undefined || startBlock <= deployedAt) return deployedAt
      throw new SetupError(
        `START_BLOCK ${startBlock} is after the hub's first event, in block ${deployedAt}. A log can only be verified ` +
          'from its start: leave START_BLOCK out.',
      )
    },
    async *read({ cursor, tail, fromBlock, head }, signal) {
      const to = await readLogTail(rpc, hub, head.hash)
      const range = { fromBlock, toBlock: head.number }
      const stretches = catchUp({ from: tail, to, head, pages: pages(range, to.count - tail.count, signal) })
      for await (const ready of readAhead(stretches, STRETCHES_AHEAD)) {
        const stretch = ready.reduce((earlier, later) => ({ ...later, logs: earlier.logs.concat(later.logs) }))
        // A first sync reads history, where a header for each block would be most of its calls.
        if (cursor) await checkRecentHashes(rpc, head, stretch.logs)
        yield { ...stretch, progress: [Number(stretch.tail.count), Number(to.count)] }
      }
    },
  }
}
