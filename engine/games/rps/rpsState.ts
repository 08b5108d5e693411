import { type Address, type Hex, zeroHash } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { byteAt, fieldAt, packPlayer, packSeat, packUint, playerAt, seatAt } from '../packedFields.js'
import type { BySeat, Seat } from '../twoSeats.js'
import { numberToPick, pickToNumber, type RpsPick } from './rpsPick.js'

export type RpsState = {
  /** In order of entry. An empty seat is `null`. */
  players: BySeat<Address | null>
  /** The time of the opening, then of the start, of each stage's second move, and of the step that ends the match. */
  since: bigint
  /** 0 before the start. */
  round: number
  wins: BySeat<number>
  /** The seat that resigned or was forfeited. */
  quitter: Seat | null
  /** Whether an `ADVANCE` ended the match as a no-contest. */
  abandoned: boolean
  /** This round's; `null` until committed. */
  commitments: BySeat<Hex | null>
  /** This round's; `null` until revealed. */
  picks: BySeat<RpsPick | null>
  /** The last finished round's. */
  lastPicks: BySeat<RpsPick> | null
}

/** Where each field starts, in bytes. */
const offsets = {
  players: 0,
  since: 40,
  round: 48,
  wins: 49,
  quitter: 51,
  abandoned: 52,
  commitments: 53,
  picks: 117,
  lastPicks: 119,
  end: 120,
}
const layout = new RegExp(`^0x[0-9a-f]{${offsets.end * 2}}$`, 'i')

function flagAt(data: Hex, offset: number): boolean {
  const flag = byteAt(data, offset)
  if (flag > 1) throw new RangeError(`Byte ${offset} of the state is ${flag}, which is neither 0 nor 1.`)
  return flag === 1
}

function commitmentAt(data: Hex, offset: number): Hex | null {
  const commitment = fieldAt(data, offset, 32).toLowerCase() as Hex
  return commitment === zeroHash ? null : commitment
}

function pickAt(data: Hex, offset: number): RpsPick | null {
  const pick = byteAt(data, offset)
  return pick === 0 ? null : numberToPick(pick)
}

function pickPairAt(data: Hex, offset: number): BySeat<RpsPick> | null {
  const pair = byteAt(data, offset)
  return pair === 0 ? null : [numberToPick(pair >> 4), numberToPick(pair & 0xf)]
}

/** The contract's 120 packed bytes. Whatever decodes encodes back to the same bytes. */
export const rpsStateCodec: Codec<RpsState> = {
  encode({ players, since, round, wins, quitter, abandoned, commitments, picks, lastPicks }): Hex {
    const fields = [
      ...players.map(packPlayer),
      packUint(since, 8),
      ...[round, ...wins].map((count) => packUint(count, 1)),
      packSeat(quitter),
      abandoned ? '01' : '00',
      ...commitments.map((commitment) => (commitment ?? zeroHash).slice(2).toLowerCase()),
      ...picks.map((pick) => packUint(pick ? pickToNumber(pick) : 0, 1)),
      packUint(lastPicks ? 16 * pickToNumber(lastPicks[0]) + pickToNumber(lastPicks[1]) : 0, 1),
    ]
    return `0x${fields.join('')}`
  },
  decode(data): RpsState {
    if (!layout.test(data)) throw new TypeError(`An RPS state is ${offsets.end} bytes of hex, and this is ${data}.`)
    return {
      players: [playerAt(data, offsets.players), playerAt(data, offsets.players + 20)],
      since: BigInt(fieldAt(data, offsets.since, 8)),
      round: byteAt(data, offsets.round),
      wins: [byteAt(data, offsets.wins), byteAt(data, offsets.wins + 1)],
      quitter: seatAt(data, offsets.quitter),
      abandoned: flagAt(data, offsets.abandoned),
      commitments: [commitmentAt(data, offsets.commitments), commitmentAt(data, offsets.commitments + 32)],
      picks: [pickAt(data, offsets.picks), pickAt(data, offsets.picks + 1)],
      lastPicks: pickPairAt(data, offsets.lastPicks),
    }
  },
}
