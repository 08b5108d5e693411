import { type Hex, maxUint16, numberToHex } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { uintAt } from '../../log/words.js'

export type BonesConfig = { requiredStake: bigint; turnSeconds: number }

// A stake of any size, and a `uint16` whose word is otherwise zero.
const layout = /^0x[0-9a-f]{64}0{60}[0-9a-f]{4}$/i

/** `abi.encode(uint256 requiredStake, uint16 turnSeconds)` */
export const bonesConfigCodec: Codec<BonesConfig> = {
  encode({ requiredStake, turnSeconds }): Hex {
    if (!Number.isInteger(turnSeconds) || turnSeconds < 0 || turnSeconds > maxUint16) {
      throw new RangeError(`turnSeconds is ${turnSeconds}. Use a whole number up to ${maxUint16}.`)
    }
    return `${numberToHex(requiredStake, { size: 32 })}${turnSeconds.toString(16).padStart(64, '0')}`
  },
  decode(data): BonesConfig {
    if (!layout.test(data)) throw new TypeError('Expected the 64 bytes of (uint256 requiredStake, uint16 turnSeconds).')
    return { requiredStake: uintAt(data, 0), turnSeconds: Number.parseInt(data.slice(-4), 16) }
  },
}
