import { addAbortSignal, Readable } from 'node:stream'
import { EvmArchive } from '@subsquid/evm-processor/lib/ds-archive/client.js'
import { HttpClient } from '@subsquid/http-client'
import { ArchiveClient } from '@subsquid/util-internal-archive-client'
import type { Logger } from 'pino'
import type { Address } from 'viem'
import { describeError } from '../../engine/printable.js'
import { type BlockRange, type LogPage, parseLogs } from './chainLog.js'
import type { LogPages } from './rpcLogs.js'

export type GatewayOptions = { url: string; contract: Address; rpcPages: LogPages; log: Logger }

export type Gateway = {
  pages: LogPages
  /** The pages last given did not continue the digest chain. */
  distrust(): void
}

/** Less than this is quicker by RPC, and near the head a gateway has nothing. */
export const MIN_GATEWAY_BLOCKS = 100n
const REST_MS = 60_000
const QUERY_TIMEOUT_MS = 60_000

/** The stock client retries for ever, where we have the RPC to turn to. */
class OneTryClient extends HttpClient {
  override isRetryableError(): boolean {
    return false
  }
}

/** Backfills through the Subsquid processor's gateway source. The RPC serves whatever it lacks, fails at or gets wrong. */
export function gatewayLogs({ url, contract, rpcPages, log }: GatewayOptions): Gateway {
  const client = new ArchiveClient({ url, http: new OneTryClient({ log: null }), queryTimeout: QUERY_TIMEOUT_MS })
  const archive = new EvmArchive(client)
  const fields = { log: { address: true, topics: true, data: true, transactionHash: true } }
  let restsUntil = 0
  let wasUsed = false

  function rest(reason: string): void {
    restsUntil = Date.now() + REST_MS
    log.warn(`SQD_GATEWAY is not used for ${REST_MS / 1000} s: ${reason}`)
  }

  async function* gatewayPages({ fromBlock, toBlock }: BlockRange): AsyncIterable<LogPage> {
    const range = { from: Number(fromBlock), to: Math.min(Number(toBlock), await archive.getFinalizedHeight()) }
    const requests = [{ range, request: { logs: [{ address: [contract] }], fields } }]
    for await (const { blocks } of archive.getFinalizedBlocks(requests, true)) {
      const logs = blocks.flatMap(({ header, logs }) =>
        logs.map((one) => ({ ...one, blockNumber: header.height, blockHash: header.hash })),
      )
      wasUsed = true
      yield { logs: parseLogs(logs, contract), toBlock: BigInt(blocks.at(-1)?.header.height ?? range.from - 1) }
    }
  }

  return {
    distrust() {
      if (wasUsed) rest('its logs may not be the hub’s')
    },
    async *pages(range, expected, signal) {
      let { fromBlock } = range
      let left = expected ?? 0n
      wasUsed = false
      if (range.toBlock - fromBlock >= MIN_GATEWAY_BLOCKS && Date.now() >= restsUntil) {
        try {
          for await (const page of addAbortSignal(signal, Readable.from(gatewayPages(range), { highWaterMark: 1 }))) {
            yield page
            fromBlock = page.toBlock + 1n
            left -= BigInt(page.logs.length)
          }
        } catch (error) {
          signal.throwIfAborted()
          rest(describeError(error))
        }
      }
      if (fromBlock <= range.toBlock) yield* rpcPages({ ...range, fromBlock }, left, signal)
    },
  }
}
