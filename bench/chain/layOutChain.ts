import { createHash } from 'node:crypto'
import { type Hex, numberToHex } from 'viem'
import { decodeHubEvent, decodeStamp, emptyTail, hubEventType, type LogTail, nextDigest } from '../../engine/index.js'
import type { RecordedLog, Recording } from './recordMatches.js'

/** `live` more blocks, of one transaction each, follow the history, for the head to move into. */
export type Shape = {
  events: number
  blocks: number
  live: number
  /** Replaces the recorded times: block 0 is at `start`, and the history lasts `seconds`. */
  clock?: { start: number; seconds: number }
}

export type LaidBlock = {
  /** Each log as JSON, with its selector. Bytes outside the heap leave room for a million. */
  logs: { selector: Hex; json: Buffer }[]
  transactions: Hex[]
  timestamp: bigint
  tail: LogTail
  /** Its last step, if it has one. */
  step?: { lobbyId: number; step: number }
}

export const START_BLOCK = 1

const sha256 = (message: Hex): Hex => `0x${createHash('sha256').update(message.slice(2), 'hex').digest('hex')}`
const word = (value: bigint | number): string => value.toString(16).padStart(64, '0')

/** It opens with the block's number, so that the server can find a block by its hash. */
export const blockHash = (number: number): Hex => `0x${word(number).slice(-8)}${sha256(`0x${word(number)}`).slice(10)}`

/** The recording's transactions, again and again. Each pass has lobby ids and transaction hashes of its own. */
function* transactionsOf({ logs }: Recording): Iterable<RecordedLog[]> {
  const lobbies = logs.filter(({ topics }) => hubEventType(topics[0])?.name === 'LobbyOpened').length
  for (let pass = 0; ; pass++) {
    let transaction: RecordedLog[] = []
    for (const log of logs) {
      const isOfLobby = hubEventType(log.topics[0])?.ofLobby
      if (pass > 0 && !isOfLobby) continue
      const transactionHash = pass === 0 ? log.transactionHash : sha256(`${log.transactionHash}${word(pass)}`)
      const subject: Hex = isOfLobby ? `0x${word(Number(log.topics[1]) + pass * lobbies)}` : log.topics[1]
      if (transaction[0] && transaction[0].transactionHash !== transactionHash) {
        yield transaction
        transaction = []
      }
      transaction.push({ transactionHash, topics: [log.topics[0], subject], data: log.data })
    }
    yield transaction
  }
}

/** Spreads a recording evenly over a chain, whole transactions at a time, and stamps each event for its new block. */
export function layOutChain(recording: Recording, shape: Shape): Map<number, LaidBlock> {
  const blocks = new Map<number, LaidBlock>()
  let tail = emptyTail(recording.chainId, recording.hub)
  let number = START_BLOCK

  for (const transaction of transactionsOf(recording)) {
    const reach = Math.ceil(((Number(tail.count) + transaction.length) * shape.blocks) / shape.events)
    const isHistory = tail.count < shape.events
    number = isHistory ? Math.min(tail.count === 0n ? START_BLOCK : reach, shape.blocks) : number + 1
    if (number > shape.blocks + shape.live) break
    const block = blocks.get(number) ?? { logs: [], transactions: [], timestamp: 0n, tail }
    blocks.set(number, block)
    const time = shape.clock && word(shape.clock.start + Math.floor((shape.clock.seconds * number) / shape.blocks))

    for (const { transactionHash, topics, data: recorded } of transaction) {
      const rest = time ? `${recorded.slice(66, 130)}${time}${recorded.slice(194)}` : recorded.slice(66)
      const unsigned: Hex = `0x${word(tail.count)}${rest}`
      const digest = nextDigest(tail.digest, { topics, data: unsigned, blockNumber: BigInt(number) }, sha256)
      const data: Hex = `${unsigned.slice(0, 66)}${digest.slice(2)}${unsigned.slice(66 + 48)}` as Hex
      tail = { count: tail.count + 1n, digest }
      const json = JSON.stringify({
        address: recording.hub,
        topics,
        data,
        blockNumber: numberToHex(number),
        blockHash: blockHash(number),
        transactionHash,
        transactionIndex: numberToHex(block.transactions.length),
        logIndex: numberToHex(block.logs.length),
        removed: false,
      })
      block.logs.push({ selector: topics[0], json: Buffer.from(json) })
      block.timestamp = decodeStamp(data).timestamp
      const event = isHistory ? undefined : decodeHubEvent({ topics, data })
      if (event && 'recipients' in event) block.step = { lobbyId: Number(event.lobbyId), step: event.step }
    }
    block.transactions.push((transaction[0] as RecordedLog).transactionHash)
    block.tail = tail
  }
  return blocks
}
