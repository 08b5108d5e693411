import pLimit from 'p-limit'
import type { Address } from 'viem'
import { type BlockRef, getBlock, type Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import type { BlockRange } from '../ingest/chainLog.js'
import type { Ahead } from '../ingest/followChain.js'
import type { LogPages } from '../ingest/rpcLogs.js'
import { type ForeignLog, parseForeignLogs } from './foreignLog.js'

/** Blocks with their logs, which are all that the hub has logged since the batch before, up to `through`. */
export type BlockBatch = { blocks: { header: Head; logs: ForeignLog[] }[]; through: BlockRef }

export type BlockReader = { rpc: Rpc; hub: Address; pages: LogPages<ForeignLog>; signal: AbortSignal }

/** So many blocks at the head are read one by one, and by hash: a node that lags or has forked then cannot answer. */
export const BLOCKS_BY_HASH = 64n
/** Some providers cut an answer short at this many logs, or more, without a word. */
const SMALLEST_CAP = 1000
const CALLS_AT_ONCE = 8

const moved = (block: bigint): Error => new Error(`The provider gave two versions of block ${block}`)

/** The pages of a range. The rest of any that may have been cut short is asked for again. */
async function* wholePages(
  reader: BlockReader,
  range: BlockRange,
): AsyncIterable<{ logs: ForeignLog[]; toBlock: bigint }> {
  let { fromBlock } = range
  for await (const { logs, toBlock } of reader.pages(range, undefined, reader.signal)) {
    const inRange = logs.filter(({ blockNumber }) => blockNumber >= fromBlock && blockNumber <= toBlock)
    const last = inRange.at(-1)?.blockNumber ?? fromBlock
    if (logs.length < SMALLEST_CAP || fromBlock === toBlock) yield { logs: inRange, toBlock }
    else if (last > fromBlock) {
      yield { logs: inRange.filter(({ blockNumber }) => blockNumber < last), toBlock: last - 1n }
      yield* wholePages(reader, { fromBlock: last, toBlock })
    } else {
      yield* wholePages(reader, { fromBlock, toBlock: fromBlock })
      yield* wholePages(reader, { fromBlock: fromBlock + 1n, toBlock })
    }
    fromBlock = toBlock + 1n
  }
}

/** History, by ranges. A header gives each block its time, and shows that its logs are from this fork. */
async function* readByRange(reader: BlockReader, fromBlock: bigint, end: BlockRef): AsyncIterable<BlockBatch> {
  const { rpc } = reader
  for await (const { logs, toBlock } of wholePages(reader, { fromBlock, toBlock: end.number })) {
    const byBlock = new Map<bigint, ForeignLog[]>(logs.map(({ blockNumber }) => [blockNumber, []]))
    for (const log of logs) byBlock.get(log.blockNumber)?.push(log)
    const blocks = await pLimit(CALLS_AT_ONCE).map(byBlock, async ([number, logs]) => {
      const header = await getBlock(rpc, number)
      if (logs.some(({ blockHash }) => blockHash !== header.hash)) throw moved(number)
      return { header, logs }
    })
    const through = await getBlock(rpc, toBlock)
    // While the range's end stands, so does every block before it.
    if ((await getBlock(rpc, end.number)).hash !== end.hash) throw moved(end.number)
    yield { blocks, through }
  }
}

/** The headers from a block up to the head, each the parent of the next. */
async function ancestry(rpc: Rpc, fromBlock: bigint, head: Head): Promise<Head[]> {
  const numbers = Array.from({ length: Number(head.number - fromBlock) }, (_, index) => fromBlock + BigInt(index))
  const headers = [...(await pLimit(CALLS_AT_ONCE).map(numbers, (number) => getBlock(rpc, number))), head]
  const stray = headers.find(({ hash }, index) => hash !== (headers[index + 1]?.parentHash ?? hash))
  if (stray) throw moved(stray.number)
  return headers
}

/** All that the hub has logged from `fromBlock` to the head, as far as a provider can be held to that with no digest. */
export async function* readBlocks(reader: BlockReader, { cursor, fromBlock, head }: Ahead): AsyncIterable<BlockBatch> {
  const { rpc, hub, signal } = reader
  if (fromBlock > head.number) return
  const firstRecent = head.number - fromBlock < BLOCKS_BY_HASH ? fromBlock : head.number - BLOCKS_BY_HASH + 1n
  const headers = await ancestry(rpc, firstRecent, head)
  const before = { number: firstRecent - 1n, hash: (headers[0] ?? head).parentHash }
  if (cursor) {
    const { hash } = firstRecent === fromBlock ? before : await getBlock(rpc, cursor.number)
    if (hash !== cursor.hash) throw moved(cursor.number)
  }
  if (firstRecent > fromBlock) yield* readByRange(reader, fromBlock, before)

  const blocks = await pLimit(CALLS_AT_ONCE).map(headers, async (header) => {
    const answer = await rpc.request('eth_getLogs', [{ address: hub, blockHash: header.hash }], { signal })
    const logs = parseForeignLogs(answer, hub)
    if (logs.some(({ blockHash }) => blockHash !== header.hash)) throw moved(header.number)
    return { header, logs }
  })
  yield { blocks, through: head }
}
