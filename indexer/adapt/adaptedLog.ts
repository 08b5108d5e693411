import type { Address } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import type { Db } from '../../db/connect.js'
import type { HubAdapter } from '../../engine/index.js'
import type { HubLog } from '../ingest/followChain.js'
import { rpcLogs } from '../ingest/rpcLogs.js'
import { createTranslator } from './createTranslator.js'
import { parseForeignLogs } from './foreignLog.js'
import { readBlocks } from './readBlocks.js'

export type AdaptedLogOptions = { db: Db; rpc: Rpc; hub: Address; adapter: HubAdapter; startBlock: bigint }

/** Returns what opens the log of a hub that we did not write. Open it anew after any failure. */
export function adaptedLog({ db, rpc, hub, adapter, startBlock }: AdaptedLogOptions): () => HubLog {
  const { pages } = rpcLogs(rpc, hub, parseForeignLogs)
  return () => {
    const translate = createTranslator(db, hub, adapter)
    return {
      async firstBlock(head) {
        if (startBlock > head.number) throw new Error(`START_BLOCK ${startBlock} is after the head, ${head.number}`)
        return startBlock
      },
      async *read(ahead, signal) {
        let { tail } = ahead
        for await (const { blocks, through } of readBlocks({ rpc, hub, pages, signal }, ahead)) {
          const translated = await translate(blocks, tail)
          tail = translated.tail
          const progress = [Number(through.number - startBlock), Number(ahead.head.number - startBlock)] as const
          yield { ...translated, through, progress }
        }
      },
    }
  }
}
