import { type Address, type Hex, zeroHash } from 'viem'
import {
  type ContributionRecord,
  createLedger,
  decodeContext,
  type GameContext,
  type GameEngine,
  type HookScope,
  type Hooks,
  type Ledger,
  type LobbyChoice,
  type LobbyContext,
  type Transcript,
  transcriptRoot,
} from '../../engine/index.js'
import type { Parties } from './partyCalls.js'

/** All that is fixed before a match opens. */
export type Table = {
  engine: GameEngine
  parties?: Parties | undefined
  config: Hex
  /** What the config was made from. One of the author's own has none. */
  choice?: LobbyChoice
  hub: Address
  token: Address
  lobbyId: bigint
  opener: Address
  feeBps: number
  openedAt: bigint
  /** Each seat's secret. */
  secrets: readonly Hex[]
}

/** A call of one of the contract's hooks, or of its `liveness` view. */
export type Call = {
  /** What it is meant as, such as `move`, `SKIP` or `malformed move`. */
  label: string
  hook: keyof Hooks | 'liveness'
  actor: Address
  time: bigint
  /** The hook's data, or the randomness. */
  data: Hex
  stake?: bigint
  claimId?: Hex
  /** For an opening, in place of the table's. */
  config?: Hex
  /** A move's place among its seat's legal moves. */
  choice?: number
}

/** A lobby between two calls. It links back to the opening, so a match is its last position. */
export type Position = {
  table: Table
  lobby: LobbyContext
  records: readonly ContributionRecord[]
  ledger: Ledger
  recipients: readonly Address[]
  /** By seat, from the start of a transcript game. */
  transcripts?: readonly Transcript[]
  time: bigint
  /** How many calls led here. */
  depth: number
  last?: { from: Position; call: Call }
}

export const CHAIN_ID = 31337

/** A block every two seconds. */
export const blockAt = (time: bigint): bigint => time / 2n

/** The lobby as `onLobbyOpen` sees it. */
export function unopened(table: Table): Position {
  const { lobbyId: id, opener, token, feeBps, config, openedAt: time } = table
  const counts = { pot: 0n, participantCount: 0, contributionCount: 0, step: 0 }
  const lobby = { id, key: zeroHash, opener, token, feeBps, config, ...counts, phase: 'NONE', gameState: '0x' } as const
  return { table, lobby, records: [], ledger: createLedger(), recipients: [], time, depth: 0 }
}

/** Every position of a match, from the unopened lobby to this one. */
export function historyOf(position: Position): Position[] {
  const history = []
  for (let at: Position | undefined = position; at; at = at.last?.from) history.push(at)
  return history.reverse()
}

/** The lobby is a copy, so that an engine that writes to it fails one check and not all. */
export function scopeAt({ table, lobby, ledger }: Position, timestamp: bigint): HookScope {
  return { lobby: { ...lobby }, ledger, chainId: CHAIN_ID, hub: table.hub, blockNumber: blockAt(timestamp), timestamp }
}

export function contextAt(position: Position, time = position.time): GameContext<unknown, unknown> {
  const { table, transcripts } = position
  const ctx = decodeContext(table.engine, scopeAt(position, time))
  return transcripts ? { ...ctx, transcripts: transcripts.map((one) => ({ ...one, words: [...one.words] })) } : ctx
}

export const rootAt = ({ table: { hub, lobbyId } }: Position, seat: number): Hex =>
  transcriptRoot({ chainId: CHAIN_ID, hub, lobbyId, seat })

export const participantsOf = ({ records }: Position): Address[] => [
  ...new Set(records.map(({ participant }) => participant)),
]
