import { numberToHex } from 'viem'
import { decodeStamp, nextDigest } from '../../engine/index.js'

// What providers do wrong, as faults for `startRpcProxy`.

const error = (code, message, data) => ({ error: { code, message, data } })
const widthOf = ({ method, params }) => (method === 'eth_getLogs' ? params[0].toBlock - params[0].fromBlock + 1 : 0)
const over = (blocks, refusal) => (request) => (widthOf(request) > blocks ? refusal : undefined)

/** Changes a list of logs that is not empty. */
const onLogs = (change) => async (request, forward) => {
  if (request.method !== 'eth_getLogs') return undefined
  const { result } = await forward(request)
  return result?.length > 0 ? { result: change(result, result.length >> 1) } : undefined
}

const flipLastBit = (hex) => `${hex.slice(0, -1)}${(Number.parseInt(hex.at(-1), 16) ^ 1).toString(16)}`

/** Limits that hold for good. An indexer must work under them. */
export const rangeLimits = {
  '-32005 with a count, and a suggested range that is no better': async (request, forward) => {
    if (widthOf(request) <= 1 || !((await forward(request)).result?.length > 12)) return undefined
    const { fromBlock: from, toBlock: to } = request.params[0]
    return error(-32005, `query returned more than 12 results. Try with this block range [${from}, ${to}].`, {
      from,
      to,
    })
  },
  '-32602 about the response’s size': over(20, error(-32602, 'Log response size exceeded.')),
  '-32600 naming a block limit': over(
    15,
    error(-32600, 'You can make eth_getLogs requests with up to a 15 block range.'),
  ),
  'HTTP 413 with -32614': over(25, {
    http: [413, JSON.stringify(error(-32614, 'eth_getLogs is limited to a 25 range'))],
  }),
  'a wording that nobody has seen': over(10, error(1, 'nope')),
  'a wording that sounds like a throttle': over(30, error(-32000, 'block range exceeds your plan’s quota')),
  'HTTP 400 with plain text': over(30, { http: [400, 'range too wide'] }),
  'a gateway time-out': over(30, { http: [504, '<html>Gateway Time-out</html>'] }),
  'a time-out': over(40, 'hang'),
  'a list cut short without a word': onLogs((logs) => logs.slice(0, 30)),
  'no logs at all, but receipts': over(0, error(-32005, 'query returned more than 0 results')),
}

/** Any request can meet these. */
export const outages = {
  'HTTP 429 with Retry-After': () => ({ http: [429, 'Too Many Requests', { 'retry-after': '1' }] }),
  'a throttle inside a 200': () => error(-32005, 'daily request count exceeded, request rate limited'),
  'an internal error inside a 200': () => error(-32603, 'Internal error'),
  'HTTP 500': () => ({ http: [500, 'Internal Server Error'] }),
  'HTTP 503': () => ({ http: [503, ''] }),
  HTML: () => ({ http: [200, '<!doctype html><title>Just a moment…</title>'] }),
  'half a JSON body': async (request, forward) => {
    const whole = JSON.stringify(await forward(request))
    return { http: [200, whole.slice(0, whole.length >> 1)] }
  },
  'a null result': () => ({ result: null }),
  'a hang': () => 'hang',
  'a dropped connection': () => 'reset',
}

const headOf = async (forward) =>
  Number((await forward({ jsonrpc: '2.0', id: 1, method: 'eth_blockNumber', params: [] })).result)
const isForNumberedBlock = ({ method, params }) => method === 'eth_getBlockByNumber' && params[0].startsWith('0x')

/** A load balancer whose next node is behind the one that gave the head. */
export const lags = {
  'logs from a node 20 blocks behind': async (request, forward) => {
    if (request.method !== 'eth_getLogs') return undefined
    const [{ result }, head] = [await forward(request), await headOf(forward)]
    return result && { result: result.filter(({ blockNumber }) => blockNumber <= head - 20) }
  },
  'an empty list of logs': onLogs(() => []),
  'a head from a node 3 blocks behind': async (request, forward) =>
    request.params[0] === 'latest'
      ? forward({ ...request, params: [numberToHex((await headOf(forward)) - 3), false] })
      : undefined,
  'null for a block just announced': (request) => (isForNumberedBlock(request) ? { result: null } : undefined),
  '“block is out of range”': (request) =>
    isForNumberedBlock(request) || request.method === 'eth_getLogs'
      ? error(-32019, 'block is out of range')
      : undefined,
  'no state for a block just announced': ({ method, params }) =>
    method === 'eth_call' && params[1].blockHash ? error(-32000, 'header not found') : undefined,
}

/** The last logs are the hard ones: nothing after them shows the gap. */
export const tamperings = {
  'a log dropped from the middle': onLogs((logs, middle) => logs.toSpliced(middle, 1)),
  'the last log dropped': onLogs((logs) => logs.slice(0, -1)),
  'logs repeated': onLogs((logs) => [...logs, ...logs]),
  'logs in reverse': onLogs((logs) => logs.toReversed()),
  'one bit of data changed': onLogs((logs, middle) =>
    logs.with(middle, { ...logs[middle], data: flipLastBit(logs[middle].data) }),
  ),
  'a log moved to another lobby': onLogs((logs, middle) =>
    logs.with(middle, { ...logs[middle], topics: logs[middle].topics.with(1, flipLastBit(logs[middle].topics[1])) }),
  ),
  'a log moved to another block': onLogs((logs) =>
    logs.with(0, { ...logs[0], blockNumber: numberToHex(logs[0].blockNumber - 1) }),
  ),
  'one logIndex for all': onLogs((logs) => logs.map((log) => ({ ...log, logIndex: '0x0' }))),
  'a log marked removed': onLogs((logs, middle) => logs.with(middle, { ...logs[middle], removed: true })),
  'nonsense among the logs': onLogs((logs) => [null, 7, {}, { ...logs[0], data: '0x12' }, ...logs.slice(1)]),
  'upper-case hex': onLogs((logs) =>
    JSON.parse(JSON.stringify(logs).replace(/0x\w+/g, (hex) => `0x${hex.slice(2).toUpperCase()}`)),
  ),
  'a log forged, with every later digest made to match': onLogs((logs, middle) => {
    const forged = structuredClone(logs)
    for (let index = Math.max(middle, 1); index < forged.length; index++) {
      const log = forged[index]
      // The timestamp is the third word.
      log.data = `${flipLastBit(log.data.slice(0, 194))}${log.data.slice(194)}`
      const digest = nextDigest(decodeStamp(forged[index - 1].data).digest, {
        ...log,
        blockNumber: BigInt(log.blockNumber),
      })
      log.data = `${log.data.slice(0, 66)}${digest.slice(2)}${log.data.slice(114)}`
    }
    return forged
  }),
}

/** Serves logs that a reorg has taken away, in place of the chain's or before them. */
export const mixForks =
  (orphans, { replace }) =>
  async (request, forward) => {
    if (widthOf(request) < 1 || Number.isNaN(widthOf(request))) return undefined
    const { fromBlock, toBlock } = request.params[0]
    const stale = orphans.filter(({ blockNumber }) => +blockNumber >= +fromBlock && +blockNumber <= +toBlock)
    const { result } = await forward(request)
    if (stale.length === 0 || !result) return undefined
    const isCovered = (log) => stale.some(({ blockNumber }) => blockNumber === log.blockNumber)
    return { result: [...stale, ...result.filter((log) => !replace || !isCovered(log))] }
  }

/** A fault for only the first `count` requests that it applies to. */
export function firstTimes(count, fault) {
  let left = count
  return async (request, forward) => {
    const answer = left > 0 ? await fault(request, forward) : undefined
    return answer !== undefined && left-- > 0 ? answer : undefined
  }
}
