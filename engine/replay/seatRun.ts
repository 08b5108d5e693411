import type { Address, Hex } from 'viem'
import type { Json } from '../divergence.js'
import { printable } from '../printable.js'
import { actionEntropy } from '../transcript/hashes.js'
import type { RunRules } from '../transcript/runRules.js'
import { runPacket } from '../transcript/runTranscript.js'
import { toJson } from './difference.js'

/** A run as it is stored. */
export type Snapshot = { packets: number; result: Hex; run: Json; score: bigint; ending: string | null }

type Seat = {
  lobbyId: bigint
  seat: number
  position: bigint
  player: Address
  fold: Hex
  /** The position of the last event that calls for the contract's preview. */
  previewDue: bigint | null
}

export type RunRow = Seat & Snapshot

/** Something that happened in a run. `position` is that of its packet's randomness. */
export type RunEvent = {
  lobbyId: bigint
  position: bigint
  index: number
  seat: number
  packet: number
  instruction: number | null
  kind: string
  fields: Json
}

/** All that the replay keeps of a seat. Its size does not depend on how many packets it has had. */
export type SeatRun = Seat & {
  /** How many words it has folded. */
  length: number
  /** The packet that waits for its randomness. */
  pending?: Hex | undefined
  /** The engine's own object, which each packet changes in place. */
  current?: unknown
  /** As of the last packet that ran to its end. */
  snapshot?: Snapshot
  isSettled?: boolean
  /** The engine threw, so `current` is not to be trusted. */
  isBroken?: boolean
  /** The chain's fold has differed. Every later one would too. */
  hasStrayed?: boolean
}

export type Told = Pick<RunEvent, 'packet' | 'instruction' | 'kind' | 'fields'>

export const MAX_EVENTS_PER_PACKET = 1000
const MAX_WORD_LENGTH = 64

function takeSnapshot(rules: RunRules, run: unknown, packets: number): Snapshot {
  const [result, score, ending] = [rules.pack(run).toLowerCase() as Hex, rules.score(run), rules.endOf(run)]
  if (!/^0x[0-9a-f]{64}$/.test(result)) throw new TypeError('It packed a run into something other than one word.')
  if (!Number.isSafeInteger(score)) throw new TypeError(`It gave a score of ${score}, which is no whole number.`)
  return {
    packets,
    result,
    run: toJson(run),
    score: BigInt(score),
    ending: ending && printable(ending, MAX_WORD_LENGTH),
  }
}

/** Begins a seat's run, or runs its pending packet, once the randomness is in its fold. It throws if the engine does. */
export function advanceRun(rules: RunRules, config: unknown, seat: SeatRun): Told[] {
  const entropy = actionEntropy(seat.fold)
  if (!seat.snapshot || !seat.pending) {
    seat.current = rules.begin(config, entropy)
    seat.snapshot = takeSnapshot(rules, seat.current, 0)
    return []
  }
  const told: Told[] = []
  const packet = seat.snapshot.packets
  let placed = 0
  function emit(kind: string, fields: Record<string, Json>): void {
    if (told.length === MAX_EVENTS_PER_PACKET) throw new RangeError(`A packet had over ${told.length} events.`)
    told.push({ packet, instruction: null, kind: printable(kind, MAX_WORD_LENGTH), fields: toJson(fields) })
  }
  runPacket(rules, seat.current, { config, entropy, emit, packet: seat.pending, index: packet }, (_, place) => {
    for (const event of told.slice(placed)) event.instruction = place.instruction
    placed = told.length
  })
  seat.snapshot = takeSnapshot(rules, seat.current, packet + 1)
  return told
}
