import { type Hex, numberToHex } from 'viem'
import type { Codec } from '../game/gameEngine.js'
import { numberAt, wordAt } from '../log/words.js'

export type TranscriptMove =
  | { kind: 'COMMIT'; seat: number; packet: Hex }
  | { kind: 'SETTLE'; seat: number; words: readonly Hex[] }
  | { kind: 'RETIRE'; seat: number }

const kinds = ['COMMIT', 'SETTLE', 'RETIRE'] as const
const word = (value: number): string => numberToHex(value, { size: 32 }).slice(2)

function wordsOf(move: TranscriptMove): readonly Hex[] {
  if (move.kind === 'COMMIT') return [move.packet]
  return move.kind === 'SETTLE' ? move.words : []
}

function toMove(kind: TranscriptMove['kind'] | undefined, seat: number, words: Hex[]): TranscriptMove | undefined {
  if (kind === 'COMMIT') return words[0] && { kind, seat, packet: words[0] }
  return kind === 'SETTLE' ? { kind, seat, words } : kind && { kind, seat }
}

function encode(move: TranscriptMove): Hex {
  const words = wordsOf(move)
  const odd = words.find((one) => !/^0x[0-9a-f]{64}$/i.test(one))
  if (odd !== undefined) throw new RangeError(`${odd} is not a word of 32 bytes.`)
  const head = [kinds.indexOf(move.kind), Number(numberToHex(move.seat, { size: 1 })), 96, words.length].map(word)
  return `0x${[...head, ...words.map((one) => one.slice(2).toLowerCase())].join('')}`
}

/** `abi.encode(uint8 kind, uint8 seat, bytes32[] words)`, and no other spelling of it. */
export const transcriptMoveCodec: Codec<TranscriptMove> = {
  encode,
  decode(data) {
    const length = (data.length - 2) / 64 - 4
    if (!Number.isInteger(length) || length < 0)
      throw new RangeError(`An action of ${(data.length - 2) / 2} bytes is not four words or more.`)
    const [kind, seat] = [kinds[numberAt(data, 0)], numberAt(data, 1) % 256]
    const words = Array.from({ length }, (_, index) => wordAt(data, 4 + index).toLowerCase() as Hex)
    const move = toMove(kind, seat, words)
    if (!move || encode(move) !== data.toLowerCase())
      throw new RangeError('The action is no COMMIT, SETTLE or RETIRE in canonical form.')
    return move
  },
}
