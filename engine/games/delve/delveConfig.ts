import { type Hex, numberToHex } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { numberAt, uintAt, wordAt } from '../../log/words.js'
import type { TableConfig } from '../../transcript/runRules.js'
import { type DelveMarket, packMarket, parseMarket } from './market.js'

export type DelveConfig = TableConfig & { market: DelveMarket }

const layout = /^0x[0-9a-f]{64}0{60}[0-9a-f]{4}(0{62}[0-9a-f]{2}){2}[0-9a-f]{192}$/i
const signature = '(uint256 requiredStake, uint16 clockSeconds, uint8 seats, uint8 rounds, uint256[3] market)'

function bounded(config: DelveConfig, name: 'clockSeconds' | 'seats' | 'rounds', most: number): number {
  const value = config[name]
  if (Number.isInteger(value) && value >= 0 && value <= most) return value
  throw new RangeError(`${name} is ${value}. Use a whole number up to ${most}.`)
}

export const delveConfigCodec: Codec<DelveConfig> = {
  encode(config): Hex {
    const table = [
      bounded(config, 'clockSeconds', 65_535),
      bounded(config, 'seats', 255),
      bounded(config, 'rounds', 255),
    ]
    const words = [config.requiredStake, ...table, ...packMarket(config.market)]
    return `0x${words.map((word) => numberToHex(word, { size: 32 }).slice(2)).join('')}`
  },
  decode(data): DelveConfig {
    if (!layout.test(data)) throw new TypeError(`Expected the 224 bytes of ${signature}.`)
    return {
      requiredStake: uintAt(data, 0),
      clockSeconds: numberAt(data, 1),
      seats: numberAt(data, 2),
      rounds: numberAt(data, 3),
      market: parseMarket([wordAt(data, 4), wordAt(data, 5), wordAt(data, 6)]),
    }
  },
}
