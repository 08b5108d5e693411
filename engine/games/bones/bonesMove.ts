import type { Hex } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { numberAt } from '../../log/words.js'
import { type BonesColumnIndex, columnIndexes } from './bonesBoard.js'

export type BonesMove = { kind: 'ROLL' } | { kind: 'PLACE'; column: BonesColumnIndex }

const layout = /^0x0{63}[01]0{63}[012]$/
const encodeWords = (kind: number, column: number): Hex => `0x${'0'.repeat(63)}${kind}${'0'.repeat(63)}${column}`

/** `abi.encode(uint8 kind, uint8 column)`. The column of a `ROLL` must be in range too, and is then ignored. */
export const bonesMoveCodec: Codec<BonesMove> = {
  encode(move): Hex {
    if (move.kind === 'ROLL') return encodeWords(0, 0)
    if (move.kind === 'PLACE' && columnIndexes.includes(move.column)) return encodeWords(1, move.column)
    throw new TypeError(`${JSON.stringify(move)} is not a Bones move. Use a ROLL, or a PLACE in column 0, 1 or 2.`)
  },
  decode(data): BonesMove {
    if (!layout.test(data)) throw new TypeError('Expected the 64 bytes of (uint8 kind < 2, uint8 column < 3).')
    return numberAt(data, 0) === 0 ? { kind: 'ROLL' } : { kind: 'PLACE', column: numberAt(data, 1) as BonesColumnIndex }
  },
}
