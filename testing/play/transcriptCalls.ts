import type { Address, Hex } from 'viem'
import { type TranscriptMove, transcriptMoveCodec } from '../../engine/index.js'
import { cast } from './cast.js'
import type { Random } from './createRandom.js'
import { drawMalformedPackets, drawPacket } from './drawPackets.js'
import type { Call, Position } from './position.js'
import { legalCalls, seatsOf } from './readPosition.js'

// The calls of a transcript game that come from the protocol, and not from its engine. Any other game has none.

export type SeatCall = Call & { seat: number }

function callOf(label: string, actor: Address, time: bigint, move: TranscriptMove): SeatCall {
  return { label, hook: 'onPlayerAction', actor, time, data: transcriptMoveCodec.encode(move), seat: move.seat }
}

/** A stranger's settlement of each seat by its true transcript, whether or not the seat may be settled yet. */
export function settlementCalls({ transcripts = [], time: now }: Position, time = now): SeatCall[] {
  return transcripts.map(({ words }, seat) =>
    callOf('settlement', cast.stranger, time, { kind: 'SETTLE', seat, words }),
  )
}

/** Each seat's settlement by a transcript that is altered, reordered, short, long, or another seat's. */
export function forgedSettlements({ transcripts = [], time }: Position, random: Random): SeatCall[] {
  return transcripts.flatMap(({ words }, seat) => {
    if (words.length === 0) return []
    const [word, last] = [random.bytes(32), words.length - 1]
    const forgeries: (readonly Hex[])[] = [
      ...[0, random.below(words.length), last].map((at) => words.with(at, word)),
      words.toReversed(),
      ...[0, -1, -2].map((end) => words.slice(0, end)),
      words.slice(2),
      [...words, word],
      [...words, word, word],
      ...transcripts.map((other) => other.words),
    ]
    return forgeries
      .filter((forged) => forged.join() !== words.join())
      .map((forged) => callOf('forged settlement', cast.stranger, time, { kind: 'SETTLE', seat, words: forged }))
  })
}

function commits(position: Position, label: string, time: bigint, packets: readonly Hex[]): SeatCall[] {
  return seatsOf(position).flatMap((player, seat) =>
    player ? packets.map((packet) => callOf(label, player, time, { kind: 'COMMIT', seat, packet })) : [],
  )
}

/** Each seat's commits of malformed packets, whether or not it owes one. */
export function malformedCommits(position: Position, random: Random, time = position.time): SeatCall[] {
  const rules = position.table.engine.transcript
  return rules ? commits(position, 'malformed packet', time, drawMalformedPackets(rules, random)) : []
}

/**
 * What might be played next, the likeliest first. Mostly that is a seat's first legal move, as an even choice would
 * retire every seat within a few rounds.
 */
export function* transcriptPlays(position: Position, time: bigint, random: Random): Generator<Call> {
  const rules = position.table.engine.transcript
  if (!rules) return
  if (random.oneIn(5)) yield* random.sample(settlementCalls(position, time))
  if (random.oneIn(20)) yield* random.sample(malformedCommits(position, random, time))
  if (random.oneIn(10)) yield* random.sample(commits(position, 'random packet', time, [drawPacket(rules, random)]))
  if (!random.oneIn(4)) yield* random.sample(legalCalls(position, time).filter(({ choice }) => choice === 0))
}
