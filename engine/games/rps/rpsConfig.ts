import { encodeAbiParameters, type Hex, parseAbiParameters } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { numberAt, uintAt } from '../../log/words.js'

export type RpsConfig = { requiredStake: bigint; windowSeconds: number; winsNeeded: number }

const signature = 'uint256 requiredStake, uint16 windowSeconds, uint8 winsNeeded'
const parameters = parseAbiParameters(signature)
const layout = /^0x[0-9a-f]{64}0{60}[0-9a-f]{4}0{62}[0-9a-f]{2}$/i

export const rpsConfigCodec: Codec<RpsConfig> = {
  encode: ({ requiredStake, windowSeconds, winsNeeded }): Hex =>
    encodeAbiParameters(parameters, [requiredStake, windowSeconds, winsNeeded]),
  decode(data): RpsConfig {
    if (!layout.test(data)) throw new TypeError(`Expected the 96 bytes of (${signature}).`)
    return { requiredStake: uintAt(data, 0), windowSeconds: numberAt(data, 1), winsNeeded: numberAt(data, 2) }
  },
}
