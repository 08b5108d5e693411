import type { Hex } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { writeWord } from '../../transcript/wordBytes.js'

export const delveStats = ['strength', 'dexterity', 'vitality', 'wisdom', 'charisma'] as const
export type DelveStat = (typeof delveStats)[number]

export const delveEndings = ['SLAIN', 'TRAPPED', 'SURRENDERED', 'MALFORMED', 'ILLEGAL'] as const
export type DelveEnding = (typeof delveEndings)[number]

/** One seat's run. It holds nothing derived. */
export type Adventurer = Record<DelveStat, number> & {
  xp: number
  health: number
  gold: number
  statPoints: number
  /** The weapon, body, head and charm. 0: none. */
  equipment: number[]
  bag: number[]
  /** 0 while it faces no beast. */
  beastKind: number
  beastLevel: number
  beastHealth: number
  marketSeed: number
  groups: number
  end: DelveEnding | null
}

export const most = { xp: 65_535, gold: 4095, stat: 31, bag: 6 } as const

export const levelOf = ({ xp }: Adventurer): number => 1 + Math.floor(Math.sqrt(xp >> 2))
export const mostHealthOf = ({ vitality }: Adventurer): number => 100 + 10 * vitality
export const owns = ({ equipment, bag }: Adventurer, item: number): boolean =>
  equipment.includes(item) || bag.includes(item)

const WORD_BITS = 198n

function encode(hero: Adventurer): Hex {
  const bytes = new Uint8Array(32)
  let used = 0
  function put(value: number, bits: number): void {
    if (value >>> bits !== 0) throw new RangeError(`${value} does not fit an adventurer's field of ${bits} bits.`)
    for (let rest = value << (used & 7), at = 31 - (used >> 3); rest !== 0; rest >>>= 8, at--)
      bytes[at] = (bytes[at] ?? 0) | rest
    used += bits
  }
  put(hero.xp, 16)
  put(hero.health, 10)
  put(hero.gold, 12)
  put(hero.statPoints, 8)
  put(hero.strength, 5)
  put(hero.dexterity, 5)
  put(hero.vitality, 5)
  put(hero.wisdom, 5)
  put(hero.charisma, 5)
  for (let slot = 0; slot < 4; slot++) put(hero.equipment[slot] ?? 0, 7)
  for (let place = 0; place < most.bag; place++) put(hero.bag[place] ?? 0, 7)
  put(hero.beastKind, 4)
  put(hero.beastLevel, 9)
  put(hero.beastHealth, 10)
  put(hero.marketSeed, 16)
  put(hero.groups, 10)
  put(hero.end === null ? 0 : delveEndings.indexOf(hero.end) + 1, 8)
  return writeWord(bytes)
}

function decode(word: Hex): Adventurer {
  if (!/^0x[0-9a-f]{64}$/i.test(word) || BigInt(word) >> WORD_BITS !== 0n)
    throw new RangeError(`${word} is no adventurer, which is a word with only its low ${WORD_BITS} bits in use.`)
  let rest = BigInt(word)
  function take(bits: number): number {
    const value = Number(BigInt.asUintN(bits, rest))
    rest >>= BigInt(bits)
    return value
  }
  const fields = {
    xp: take(16),
    health: take(10),
    gold: take(12),
    statPoints: take(8),
    strength: take(5),
    dexterity: take(5),
    vitality: take(5),
    wisdom: take(5),
    charisma: take(5),
    equipment: Array.from({ length: 4 }, () => take(7)),
    bag: Array.from({ length: most.bag }, () => take(7)),
    beastKind: take(4),
    beastLevel: take(9),
    beastHealth: take(10),
    marketSeed: take(16),
    groups: take(10),
  }
  const end = rest === 0n ? null : delveEndings[Number(rest) - 1]
  if (end === undefined) throw new RangeError(`${word} is no adventurer: ${rest} is no ending.`)
  const bag = fields.bag.filter((item) => item !== 0)
  if (bag.some((item, place) => fields.bag[place] !== item))
    throw new RangeError(`${word} is no adventurer: its bag has a gap.`)
  return { ...fields, bag, end }
}

export const adventurerCodec: Codec<Adventurer> = { encode, decode }
