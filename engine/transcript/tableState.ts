import { type Address, type Hex, zeroHash } from 'viem'
import type { Codec } from '../game/gameEngine.js'
import { byteAt, fieldAt, packPlayer, packUint } from '../games/packedFields.js'

export const seatStatuses = ['RUNNING', 'COMMITTED', 'FINISHED', 'SETTLED', 'VOID'] as const
export type SeatStatus = (typeof seatStatuses)[number]

export type TableSeat = { player: Address; status: SeatStatus; packets: number }

/** The lists are by seat. They are apart so that a divergence in each has a kind of its own. */
export type TableState<Run = Hex> = {
  since: bigint
  round: number
  seats: readonly TableSeat[]
  folds: readonly Hex[]
  /** `null` until the seat is settled. */
  results: readonly (Run | null)[]
}

export const maxSeats = 4
const SEAT_BYTES = 96

/** The state of every transcript game, with its results read by `result`. */
export function createTableCodec<Run>(result: Codec<Run>): Codec<TableState<Run>> {
  return {
    encode({ since, round, seats, folds, results }) {
      const seatWords = seats.map(({ player, status, packets }, seat) => {
        const run = results[seat] ?? null
        const head = `${packPlayer(player)}${packUint(seatStatuses.indexOf(status), 1)}${packUint(packets, 1)}`
        return head.padStart(64, '0') + folds[seat]?.slice(2) + (run === null ? zeroHash : result.encode(run)).slice(2)
      })
      return `0x${packUint(since, 31)}${packUint(round, 1)}${seatWords.join('')}`
    },
    decode(data) {
      const length = ((data.length - 2) / 2 - 32) / SEAT_BYTES
      if (!Number.isInteger(length) || length < 0 || length > maxSeats)
        throw new RangeError(`A state of ${(data.length - 2) / 2} bytes is no table of up to ${maxSeats} seats.`)
      const starts = Array.from({ length }, (_, seat) => 32 + seat * SEAT_BYTES)
      const seats = starts.map((start): TableSeat => {
        const status = seatStatuses[byteAt(data, start + 30)]
        if (!status) throw new RangeError(`Byte ${start + 30} of the state is no seat's status.`)
        return { player: fieldAt(data, start + 10, 20), status, packets: byteAt(data, start + 31) }
      })
      return {
        since: BigInt(fieldAt(data, 23, 8)),
        round: byteAt(data, 31),
        seats,
        folds: starts.map((start) => fieldAt(data, start + 32, 32)),
        results: starts.map((start, seat) =>
          seats[seat]?.status === 'SETTLED' ? result.decode(fieldAt(data, start + 64, 32)) : null,
        ),
      }
    },
  }
}

/** For a reader with no engine: results stay packed. */
export const tableCodec: Codec<TableState> = createTableCodec<Hex>({ encode: (word) => word, decode: (word) => word })
