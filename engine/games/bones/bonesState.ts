import type { Address, Hex } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { byteAt, fieldAt, packPlayer, packSeat, packUint, playerAt, seatAt } from '../packedFields.js'
import { type BonesBoard, type BonesColumn, columnHeight } from './bonesBoard.js'

export type BonesSeat = 0 | 1

export type BonesState = {
  /** In order of entry. An empty seat is `null`. */
  players: readonly [Address | null, Address | null]
  /** The time of the opening, then of the last step. */
  since: bigint
  /** The seat to act; `null` before the toss. */
  turn: BonesSeat | null
  /** The die to place; `null` while a roll is owed. */
  die: number | null
  /** The seat that resigned or was forfeited. */
  quitter: BonesSeat | null
  boards: readonly [BonesBoard, BonesBoard]
}

/** Where each field starts, in bytes. */
const offsets = { player0: 0, player1: 20, since: 40, turn: 48, die: 49, quitter: 50, board0: 51, board1: 60, end: 69 }
const layout = new RegExp(`^0x[0-9a-f]{${offsets.end * 2}}$`, 'i')

function dieAt(data: Hex, offset: number): number | null {
  const face = byteAt(data, offset)
  if (face > 6) throw new RangeError(`Byte ${offset} of the Bones state is ${face}, which is no face of a die.`)
  return face === 0 ? null : face
}

function columnAt(data: Hex, offset: number): BonesColumn {
  const dice: number[] = []
  for (let row = 0; row < columnHeight; row++) {
    const die = dieAt(data, offset + row)
    if (die === null) continue
    if (dice.length < row) throw new RangeError(`Byte ${offset + row} of the Bones state is a die above an empty cell.`)
    dice.push(die)
  }
  return dice
}

function boardAt(data: Hex, offset: number): BonesBoard {
  return [columnAt(data, offset), columnAt(data, offset + columnHeight), columnAt(data, offset + 2 * columnHeight)]
}

const packDie = (die: number | null | undefined): string => `0${die ?? 0}`
const packColumn = (dice: BonesColumn): string => packDie(dice[0]) + packDie(dice[1]) + packDie(dice[2])
const packBoard = (board: BonesBoard): string => packColumn(board[0]) + packColumn(board[1]) + packColumn(board[2])

/** The contract's 69 packed bytes. Whatever decodes encodes back to the same bytes. */
export const bonesStateCodec: Codec<BonesState> = {
  encode({ players, since, turn, die, quitter, boards }): Hex {
    const seats = packPlayer(players[0]) + packPlayer(players[1])
    const progress = packUint(since, 8) + packSeat(turn) + packDie(die) + packSeat(quitter)
    return `0x${seats}${progress}${packBoard(boards[0])}${packBoard(boards[1])}`
  },
  decode(data): BonesState {
    if (!layout.test(data)) throw new TypeError(`A Bones state is ${offsets.end} bytes of hex, and this is ${data}.`)
    return {
      players: [playerAt(data, offsets.player0), playerAt(data, offsets.player1)],
      since: BigInt(fieldAt(data, offsets.since, 8)),
      turn: seatAt(data, offsets.turn),
      die: dieAt(data, offsets.die),
      quitter: seatAt(data, offsets.quitter),
      boards: [boardAt(data, offsets.board0), boardAt(data, offsets.board1)],
    }
  },
}
