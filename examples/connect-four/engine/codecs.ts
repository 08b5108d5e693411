import type { Codec } from 'potkeeper/engine'
import { type Address, decodeAbiParameters, encodeAbiParameters, parseAbiParameters, zeroAddress } from 'viem'
import { type Board, emptyBoard, rows, type Seat } from './board.js'

export type Config = { stake: bigint; turnSeconds: number; undo: boolean }
export type Move = { kind: 'DROP'; column: number } | { kind: 'CONFIRM' } | { kind: 'UNDO' }

export type State = {
  /** In order of entry. An empty seat is `null`. */
  players: readonly (Address | null)[]
  /** The time of the opening, then of the start, then of each turn's beginning. */
  since: bigint
  turn: Seat | null
  /** The column of a drop that is not yet confirmed. */
  tentative: number | null
  /** The seat that resigned or was forfeited. */
  quitter: Seat | null
  board: Board
}

const none = 0xff
const moveKinds = ['DROP', 'CONFIRM', 'UNDO'] as const
const configTypes = parseAbiParameters('uint128 stake, uint16 turnSeconds, bool undo')
const moveTypes = parseAbiParameters('uint8 kind, uint8 column')
const stateTypes = parseAbiParameters(
  'address[2] players, uint64 since, uint8 turn, uint8 tentative, uint8 quitter, uint64[2] discs',
)

/** viem overlooks spare bytes and stray bits, which the contract refuses. Writing the value back finds them. */
function exact<T>({ encode, decode }: Codec<T>): Codec<T> {
  return {
    encode,
    decode(data) {
      const value = decode(data)
      if (encode(value) !== data.toLowerCase()) throw new TypeError('It has spare bytes or stray bits.')
      return value
    },
  }
}

const toSeat = (value: number): Seat | null => (value === 0 || value === 1 ? value : null)

/** The contract keeps each seat's discs in one number. This is the bit of each cell, by column and then by row. */
const cellBits = emptyBoard.map((_, column) => Array.from({ length: rows }, (_, row) => 1n << BigInt(7 * column + row)))

function packDiscs(board: Board, seat: Seat): bigint {
  let discs = 0n
  for (const [column, bits] of cellBits.entries()) {
    for (const [row, bit] of bits.entries()) if (board[column]?.[row] === seat) discs |= bit
  }
  return discs
}

const unpackBoard = ([first, second]: readonly [bigint, bigint]): Board =>
  cellBits.map((bits) => bits.filter((bit) => (first | second) & bit).map((bit) => (first & bit ? 0 : 1)))

export const codecs = {
  config: exact<Config>({
    encode: ({ stake, turnSeconds, undo }) => encodeAbiParameters(configTypes, [stake, turnSeconds, undo]),
    decode(data) {
      const [stake, turnSeconds, undo] = decodeAbiParameters(configTypes, data)
      return { stake, turnSeconds, undo }
    },
  }),

  move: exact<Move>({
    encode: (move) =>
      encodeAbiParameters(moveTypes, [moveKinds.indexOf(move.kind), move.kind === 'DROP' ? move.column : 0]),
    decode(data) {
      const [index, column] = decodeAbiParameters(moveTypes, data)
      const kind = moveKinds[index]
      if (!kind) throw new RangeError(`${index} is no kind of move.`)
      return kind === 'DROP' ? { kind, column } : { kind }
    },
  }),

  state: exact<State>({
    encode: ({ players, since, turn, tentative, quitter, board }) =>
      encodeAbiParameters(stateTypes, [
        [players[0] ?? zeroAddress, players[1] ?? zeroAddress],
        since,
        turn ?? none,
        tentative ?? none,
        quitter ?? none,
        [packDiscs(board, 0), packDiscs(board, 1)],
      ]),
    decode(data) {
      const [players, since, turn, tentative, quitter, discs] = decodeAbiParameters(stateTypes, data)
      return {
        // viem gives addresses a checksum, and an engine compares them in lower case.
        players: players.map((player) => (player === zeroAddress ? null : (player.toLowerCase() as Address))),
        since,
        turn: toSeat(turn),
        tentative: tentative === none ? null : tentative,
        quitter: toSeat(quitter),
        board: unpackBoard(discs),
      }
    },
  }),
}
