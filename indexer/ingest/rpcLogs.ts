import { type Address, type Hex, numberToHex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { EndpointFault, RpcError } from '../../chain/rpcErrors.js'
import type { BlockRange, ChainLog, LogPage } from './chainLog.js'
import { createRangeSizer } from './createRangeSizer.js'

/** The pages of a range, in order. `expected` is how many logs the hub says that it holds, if it says. */
export type LogPages<Log = ChainLog> = (
  range: BlockRange,
  expected: bigint | undefined,
  signal: AbortSignal,
) => AsyncIterable<LogPage<Log>>

export type RpcLogs<Log> = {
  pages: LogPages<Log>
  /** Logs keep going missing. Some providers cut a long answer short without a word, even within one block. */
  suspectCap(): void
}

const RANGES_IN_FLIGHT = 4

/** Providers word a range that is too large in many ways, so any error but a throttle or an outage may mean that. */
const mayBeTooLarge = (error: unknown): boolean =>
  error instanceof RpcError || (error instanceof EndpointFault && ['timeout', 'oversized'].includes(error.kind))

/** Filtered `eth_getLogs`, several ranges at a time, each as wide as the provider and our memory allow. */
export function rpcLogs<Log extends { blockNumber: bigint }>(
  rpc: Rpc,
  hub: Address,
  parseLogs: (answer: unknown, hub: Address) => Log[],
  topics?: readonly (readonly Hex[])[],
): RpcLogs<Log> {
  const sizer = createRangeSizer()
  // Until more is known, a block is taken to hold one log.
  sizer.expect(1n, 1)
  let doubtsNextBlock = false

  /** One block cannot be split, but its receipts are under no limit on logs. */
  async function fromReceipts(block: bigint, signal: AbortSignal): Promise<Log[] | undefined> {
    const receipts = await rpc
      .request<{ logs?: unknown }[] | null>('eth_getBlockReceipts', [numberToHex(block)], {
        isFinal: () => true,
        signal,
      })
      .catch(() => null)
    if (!Array.isArray(receipts)) return undefined
    return parseLogs(
      receipts.flatMap((receipt) => receipt?.logs),
      hub,
    )
  }

  /** As much of the range's start as the provider will give. */
  async function fetchStart({ fromBlock, toBlock }: BlockRange, signal: AbortSignal): Promise<LogPage<Log>> {
    const width = toBlock - fromBlock + 1n
    try {
      const filter = { address: hub, topics, fromBlock: numberToHex(fromBlock), toBlock: numberToHex(toBlock) }
      const logs = parseLogs(await rpc.request('eth_getLogs', [filter], { isFinal: mayBeTooLarge, signal }), hub)
      sizer.served(width, logs.length)
      return { logs, toBlock }
    } catch (error) {
      if (!mayBeTooLarge(error)) {
        // It has failed on every try just after a head was served, so this too may be a limit in disguise.
        if (error instanceof EndpointFault) sizer.refused(width)
        throw error
      }
      if (width === 1n) {
        const logs = await fromReceipts(fromBlock, signal)
        if (logs) return { logs, toBlock }
        throw error
      }
      sizer.refused(width)
      return fetchStart({ fromBlock, toBlock: fromBlock + sizer.width(width / 2n) - 1n }, signal)
    }
  }

  async function* pages(
    range: BlockRange,
    expected: bigint | undefined,
    signal: AbortSignal,
  ): AsyncIterable<LogPage<Log>> {
    const unwanted = new AbortController()
    const stop = (): void => unwanted.abort()
    signal.addEventListener('abort', stop)
    if (expected !== undefined) sizer.expect(range.toBlock - range.fromBlock + 1n, Number(expected))

    // Each part is a range that has been asked for, or that waits for a free place.
    const parts: (BlockRange & { page?: Promise<LogPage<Log>> })[] = [range]
    function ask(): void {
      let inFlight = parts.filter(({ page }) => page).length
      for (const [index, part] of parts.entries()) {
        if (part.page) continue
        if (inFlight++ >= RANGES_IN_FLIGHT) return
        const toBlock = part.fromBlock + sizer.width(part.toBlock - part.fromBlock + 1n) - 1n
        const page = fetchStart({ fromBlock: part.fromBlock, toBlock }, unwanted.signal)
        // It is awaited in its turn, or never.
        page.catch(() => {})
        const rest = toBlock < part.toBlock ? [{ fromBlock: toBlock + 1n, toBlock: part.toBlock }] : []
        parts.splice(index, 1, { fromBlock: part.fromBlock, toBlock, page }, ...rest)
      }
    }

    try {
      signal.throwIfAborted()
      ask()
      for (let part = parts.shift(); part?.page; part = parts.shift()) {
        const page = await part.page
        if (page.toBlock < part.toBlock) parts.unshift({ fromBlock: page.toBlock + 1n, toBlock: part.toBlock })
        ask()
        // Every whole block has been stored, so the first with a log is the one that ingest cannot get past.
        const doubted = doubtsNextBlock ? page.logs[0] : undefined
        if (doubted) doubtsNextBlock = false
        const more = doubted && (await fromReceipts(doubted.blockNumber, signal))
        yield more ? { ...page, logs: page.logs.concat(more) } : page
      }
    } finally {
      signal.removeEventListener('abort', stop)
      stop()
    }
  }

  return {
    pages,
    suspectCap() {
      sizer.refused(sizer.width(2n ** 32n))
      doubtsNextBlock = true
    },
  }
}
