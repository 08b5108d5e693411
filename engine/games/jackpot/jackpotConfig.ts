import { type Address, encodeAbiParameters, type Hex, parseAbiParameters } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { addressAt, uintAt } from '../../log/words.js'

/** The window is open from `opensAt` up to, and not including, `closesAt`. Until then `admin` may cancel the draw. */
export type JackpotConfig = { opensAt: bigint; closesAt: bigint; minimumStake: bigint; admin: Address }

const signature = 'uint64 opensAt, uint64 closesAt, uint256 minimumStake, address admin'
const parameters = parseAbiParameters(signature)
const layout = /^0x(0{48}[0-9a-f]{16}){2}[0-9a-f]{64}0{24}[0-9a-f]{40}$/i

export const jackpotConfigCodec: Codec<JackpotConfig> = {
  encode: ({ opensAt, closesAt, minimumStake, admin }): Hex =>
    encodeAbiParameters(parameters, [opensAt, closesAt, minimumStake, admin]),
  decode(data): JackpotConfig {
    if (!layout.test(data)) throw new TypeError(`Expected the 128 bytes of (${signature}).`)
    const admin = addressAt(data, 3).toLowerCase() as Address
    return { opensAt: uintAt(data, 0), closesAt: uintAt(data, 1), minimumStake: uintAt(data, 2), admin }
  },
}
