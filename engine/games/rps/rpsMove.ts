import { encodeAbiParameters, type Hex, parseAbiParameters } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { numberAt, wordAt } from '../../log/words.js'
import { numberToPick, pickToNumber, type RpsPick } from './rpsPick.js'

export type RpsMove = { kind: 'COMMIT'; commitment: Hex } | { kind: 'REVEAL'; pick: RpsPick; salt: Hex }

const parameters = parseAbiParameters('uint8 kind, uint8 pick, bytes32 word')
const layout = /^0x(0{128}|0{63}10{63}[123])[0-9a-f]{64}$/i

/** `abi.encode(uint8 0, uint8 0, bytes32 commitment)`, or `abi.encode(uint8 1, uint8 pick, bytes32 salt)` */
export const rpsMoveCodec: Codec<RpsMove> = {
  encode(move): Hex {
    if (move.kind === 'COMMIT') return encodeAbiParameters(parameters, [0, 0, move.commitment])
    if (move.kind === 'REVEAL') return encodeAbiParameters(parameters, [1, pickToNumber(move.pick), move.salt])
    throw new TypeError('A move of rock-paper-scissors is of the kind COMMIT or REVEAL.')
  },
  decode(data): RpsMove {
    if (!layout.test(data)) throw new TypeError('Expected the 96 bytes of (0, 0, commitment) or (1, pick, salt).')
    const word = wordAt(data, 2).toLowerCase() as Hex
    if (numberAt(data, 0) === 0) return { kind: 'COMMIT', commitment: word }
    return { kind: 'REVEAL', pick: numberToPick(numberAt(data, 1)), salt: word }
  },
}
