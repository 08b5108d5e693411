import { type Address, type Hex, numberToHex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import {
  builtInEngines,
  decodeContext,
  decodeHubEvent,
  foldMatch,
  type GameContext,
  type GameEngine,
  type LobbyEvent,
  type LogEntry,
  type Match,
  type RawLog,
  readTranscripts,
  stepOf,
  type TranscriptStep,
} from '../../engine/index.js'

export type Hub = { rpc: Rpc; chainId: number; hub: Address; games: Record<string, Address> }
export type Entry = LogEntry<LobbyEvent>
export type Context = GameContext<unknown, unknown>

/** Every lobby as the node's logs have it. It shares no table and no process with the keeper that it is used to judge. */
export type Book = {
  head: { number: bigint; timestamp: bigint }
  entries: Entry[]
  matches: Map<bigint, Match>
  /** Reads on to the node's head. */
  update(): Promise<void>
  /** Forgets the blocks after this one. */
  cutTo(blockNumber: bigint): void
  /** A lobby's engine, and what that takes, at the head's time. */
  open(match: Match): { engine: GameEngine; ctx: Context }
}

type NodeLog = RawLog & { blockNumber: Hex; transactionHash: Hex }

const BLOCKS_AT_ONCE = 20n

export function createBook({ rpc, chainId, hub, games }: Hub): Book {
  const engines = new Map(builtInEngines.map((engine) => [games[engine.descriptor.rulesId], engine]))

  const steps = new Map<bigint, TranscriptStep[]>()

  function add(entry: Entry): void {
    const step = stepOf(entry.event)
    if (step) steps.set(entry.event.lobbyId, [...(steps.get(entry.event.lobbyId) ?? []), step])
    book.entries.push(entry)
    book.matches.set(entry.event.lobbyId, foldMatch(book.matches.get(entry.event.lobbyId), entry))
  }

  const book: Book = {
    head: { number: 0n, timestamp: 0n },
    entries: [],
    matches: new Map(),
    async update() {
      const block = await rpc.request<{ number: Hex; timestamp: Hex }>('eth_getBlockByNumber', ['latest', false])
      const number = BigInt(block.number)
      for (let from = book.head.number + 1n; from <= number; from += BLOCKS_AT_ONCE) {
        const to = from + BLOCKS_AT_ONCE > number ? number : from + BLOCKS_AT_ONCE - 1n
        const filter = { address: hub, fromBlock: numberToHex(from), toBlock: numberToHex(to) }
        for (const log of await rpc.request<NodeLog[]>('eth_getLogs', [filter])) {
          const event = decodeHubEvent(log)
          if (!event || !('lobbyId' in event)) continue
          const { transactionHash } = log
          add({ event, position: event.seq + 1n, blockNumber: BigInt(log.blockNumber), transactionHash })
        }
      }
      book.head = { number, timestamp: BigInt(block.timestamp) }
    },
    cutTo(blockNumber) {
      const kept = book.entries.splice(0).filter((entry) => entry.blockNumber <= blockNumber)
      book.matches.clear()
      steps.clear()
      kept.forEach(add)
      book.head = { ...book.head, number: blockNumber }
    },
    open({ header: lobby, ledger }) {
      const engine = engines.get(lobby.game)
      if (!engine) throw new Error(`Lobby ${lobby.id} is of ${lobby.game}, which is no built-in game.`)
      const { number: blockNumber, timestamp } = book.head
      const ctx = decodeContext(engine, { lobby, ledger, chainId, hub, blockNumber, timestamp })
      if (!engine.transcript) return { engine, ctx }
      const taken = steps.get(lobby.id)?.filter(({ step }) => step <= lobby.step) ?? []
      return { engine, ctx: { ...ctx, transcripts: readTranscripts(taken, engine.seats(ctx).length) } }
    },
  }
  return book
}
