import { type Hex, numberToHex, zeroAddress, zeroHash } from 'viem'
import { emptyTail } from '../../engine/index.js'
import { answerCall } from './answerCall.js'
import { blockHash, type LaidBlock, layOutChain, type Shape } from './layOutChain.js'
import type { Recording } from './recordMatches.js'

type Filter = { fromBlock?: string; toBlock?: string; blockHash?: string; topics?: (string | string[] | null)[] }
export type Request = { id: unknown; method: string; params?: unknown[] }

/** A chain that holds nothing but the hub's transactions. It puts no limit on a range of logs. */
export type Node = {
  /** The pieces of a response. */
  answer(request: Request): (Buffer | string)[]
  head: number
  header(number: number): object
  at(number: number): LaidBlock
}

const FULL_BLOOM = `0x${'ff'.repeat(256)}`
const EMPTY_BLOOM = `0x${'00'.repeat(256)}`
const FINALITY_BLOCKS = 64

export function createNode(recording: Recording, shape: Shape): Node {
  const blocks = layOutChain(recording, shape)
  const quiet: LaidBlock = {
    logs: [],
    transactions: [],
    timestamp: blocks.get(1)?.timestamp ?? 0n,
    tail: emptyTail(recording.chainId, recording.hub),
  }
  const homes = new Map([...blocks].flatMap(([number, block]) => block.transactions.map((hash) => [hash, number])))

  function at(number: number): LaidBlock {
    let last = number
    while (last > 0 && !blocks.has(last)) last--
    const block = blocks.get(last) ?? quiet
    return last === number ? block : { ...quiet, timestamp: block.timestamp, tail: block.tail }
  }

  function numberOf(tag: unknown = 'latest'): number {
    const name = String(typeof tag === 'object' ? Object(tag).blockHash : tag)
    if (name === 'finalized' || name === 'safe') return Math.max(0, node.head - FINALITY_BLOCKS)
    return name.startsWith('0x') ? Number(name.length === 66 ? name.slice(0, 10) : name) : node.head
  }

  function transaction(hash: Hex, number: number): object {
    const place = {
      blockNumber: numberToHex(number),
      blockHash: blockHash(number),
      transactionIndex: numberToHex(at(number).transactions.indexOf(hash)),
    }
    const signature = { v: '0x1b', r: '0x1', s: '0x1' }
    return {
      hash,
      ...place,
      from: zeroAddress,
      to: recording.hub,
      input: '0x',
      value: '0x0',
      nonce: '0x0',
      gas: '0x1',
      gasPrice: '0x1',
      type: '0x0',
      ...signature,
    }
  }

  function header(number: number, withTransactions = false): object {
    const { timestamp, transactions } = at(number)
    return {
      number: numberToHex(number),
      hash: blockHash(number),
      parentHash: number === 0 ? zeroHash : blockHash(number - 1),
      timestamp: numberToHex(timestamp),
      transactions: withTransactions ? transactions.map((hash) => transaction(hash, number)) : transactions,
      logsBloom: transactions.length > 0 ? FULL_BLOOM : EMPTY_BLOOM,
      ...Object.fromEntries(
        ['sha3Uncles', 'stateRoot', 'transactionsRoot', 'receiptsRoot', 'mixHash'].map((name) => [name, zeroHash]),
      ),
      ...Object.fromEntries(
        ['difficulty', 'totalDifficulty', 'size', 'gasLimit', 'gasUsed', 'baseFeePerGas'].map((name) => [name, '0x1']),
      ),
      miner: zeroAddress,
      nonce: '0x0000000000000000',
      extraData: '0x',
      uncles: [],
    }
  }

  function logs({ fromBlock, toBlock, blockHash: hash, topics = [] }: Filter): (Buffer | string)[] {
    const wanted = [topics?.[0] ?? []].flat()
    const pieces: (Buffer | string)[] = []
    for (let number = numberOf(hash ?? fromBlock); number <= Math.min(numberOf(hash ?? toBlock), node.head); number++) {
      for (const { selector, json } of blocks.get(number)?.logs ?? []) {
        if (wanted.length === 0 || wanted.includes(selector)) pieces.push(pieces.length > 0 ? ',' : '', json)
      }
    }
    return pieces
  }

  function result({ method, params = [] }: Request): unknown {
    switch (method) {
      case 'eth_chainId':
        return numberToHex(recording.chainId)
      case 'eth_blockNumber':
        return numberToHex(node.head)
      case 'eth_getCode':
        return '0x01'
      case 'eth_getBlockByNumber':
      case 'eth_getBlockByHash':
        return numberOf(params[0]) > node.head ? null : header(numberOf(params[0]), params[1] === true)
      case 'eth_getTransactionByHash':
        return transaction(params[0] as Hex, homes.get(params[0] as Hex) ?? 0)
      case 'eth_call':
        return answerCall(Object(params[0]).data, at(numberOf(params[1])).tail)
      default:
        return undefined
    }
  }

  const node: Node = {
    head: shape.blocks,
    header,
    at,
    answer(request) {
      const { id, method, params = [] } = request
      if (method === 'eth_getLogs')
        return [`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":[`, ...logs(Object(params[0])), ']}']
      const value = result(request)
      const error =
        method === 'eth_call'
          ? { code: 3, message: 'execution reverted' }
          : { code: -32601, message: `No method ${method}` }
      return [JSON.stringify({ jsonrpc: '2.0', id, ...(value === undefined ? { error } : { result: value }) })]
    },
  }
  return node
}
