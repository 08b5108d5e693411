// What the vectors ask the contract. It is spelled out from the docs, so that no mistake of the engine's can hide in it.
import { createHash } from 'node:crypto'
import { concat, numberToHex } from 'viem'

export const [EXPLORE, ATTACK, FLEE, UPGRADE, EQUIP, DROP, BUY, POTION, SURRENDER] = [1, 2, 3, 4, 5, 6, 7, 8, 9]

export const times = (length, make) => Array.from({ length }, (_, index) => make(index))
export const word = (value) => numberToHex(value, { size: 32 })

export function createChance(seed) {
  let count = 0
  const bytes = () => `0x${createHash('sha256').update(`${seed} ${count++}`).digest('hex')}`
  const below = (bound) => Number.parseInt(bytes().slice(2, 12), 16) % bound
  return { bytes, below, pick: (list) => list[below(list.length)] }
}

/** From pairs of an opcode and an operand. */
export const packetOf = (instructions) =>
  word(
    instructions.reduce(
      (bits, [opcode, operand], slot) => bits | (BigInt(operand * 16 + opcode) << BigInt(16 * slot)),
      BigInt(instructions.length - 1) << 240n,
    ),
  )

export function marketOf(densityOf) {
  const words = [0n, 0n, 0n]
  for (let item = 1; item <= 101; item++)
    for (let plane = 0; plane < 6; plane++)
      words[plane >> 1] |= BigInt((densityOf(item) >> plane) & 1) << BigInt(101 * (plane % 2) + item - 1)
  return words
}

export const configOf = (market, { stake = 1000, clock = 60, seats = 4, rounds = 32 } = {}) =>
  concat([stake, clock, seats, rounds, ...market].map(word))

export const fullStock = configOf(marketOf(() => 32))

export function runOf({
  xp = 0,
  health = 100,
  gold = 0,
  points = 0,
  stats,
  worn,
  bag = [],
  beast,
  seed = 0,
  groups = 0,
}) {
  const [kind, level, beastHealth] = beast ?? [0, 0, 0]
  const fields = [
    [16, xp],
    [10, health],
    [12, gold],
    [8, points],
    ...times(5, (stat) => [5, stats?.[stat] ?? 0]),
    ...times(4, (slot) => [7, worn?.[slot] ?? 0]),
    ...times(6, (place) => [7, bag[place] ?? 0]),
    [4, kind],
    [9, level],
    [10, beastHealth],
    [16, seed],
    [10, groups],
  ]
  return word(fields.reduceRight((bits, [width, value]) => (bits << BigInt(width)) | BigInt(value), 0n))
}

/** Any adventurer, and often one at a limit that no match of 32 rounds would reach. */
export function anyHero({ below, pick }, hasBeast) {
  const xp = pick([below(20), below(400), 4 * (1 + below(20)) ** 2 - 1, below(65_536), 65_534])
  const stats = times(5, () => pick([0, below(8), below(32), 31]))
  const most = 100 + 10 * stats[2]
  const worn = times(4, (slot) => (below(4) === 0 ? 0 : 1 + slot + 4 * below(25)))
  const spare = [...new Set(times(20, () => 1 + below(101)))].filter((item) => !worn.includes(item))
  const beastLevel = 1 + below(pick([4, 30, 257]))
  return {
    xp,
    health: pick([1 + below(6), 1 + below(most), most - 3, most]),
    gold: pick([below(30), below(4096), 4090]),
    points: pick([0, 3, 10, 100]),
    stats,
    worn,
    bag: spare.slice(0, pick([0, below(7), 5, 6])),
    beast: hasBeast ? [1 + below(15), beastLevel, 1 + below(3 * beastLevel + 23)] : undefined,
    seed: below(65_536),
    groups: below(465),
  }
}

/** An instruction that is well formed, and that the hero may well be allowed. */
export function anyInstruction({ below, pick }, opcode, { bag, worn }) {
  const among = (items) => (below(8) > 0 && pick([...items, ...items, 0])) || 1 + below(101)
  const operands = {
    [EXPLORE]: () => 1 + below(4),
    [ATTACK]: () => below(3) + 4 * (1 + below(6)),
    [FLEE]: () => 1 + below(3),
    [UPGRADE]: () => below(5),
    [EQUIP]: () => among(bag),
    [DROP]: () => among([...bag, ...worn]),
    [BUY]: () => 1 + below(101) + 128 * below(2),
    [POTION]: () => 1 + below(pick([3, 31])),
    [SURRENDER]: () => 0,
  }
  return [opcode, operands[opcode]()]
}

export const markets = {
  ...Object.fromEntries([0, 1, 8, 31, 32].map((density) => [`density ${density}`, marketOf(() => density)])),
  mixed: marketOf((item) => (item * 7) % 33),
  'only the last item': marketOf((item) => (item === 101 ? 32 : 0)),
}

export const configs = {
  ...Object.fromEntries([
    ...Object.entries(markets).map(([name, market]) => [name, configOf(market)]),
    ...[33, 34, 36, 40, 48, 63].flatMap((density) =>
      [1, 101].map((at) => [`item ${at} at ${density}`, configOf(marketOf((item) => (item === at ? density : 8)))]),
    ),
    ...[0, 1, 2].flatMap((at) =>
      [202n, 255n].map((bit) => [`bit ${bit} of word ${at}`, configOf([0n, 0n, 0n].with(at, 1n << bit))]),
    ),
    ...Object.entries({
      stake: [0n, 2n ** 254n - 1n, 2n ** 254n],
      clock: [4, 5, 65_535, 65_596],
      seats: [1, 2, 5, 258],
      rounds: [0, 1, 33, 257],
    }).flatMap(([field, values]) => values.map((one) => [`${field} ${one}`, configOf([0, 0, 0], { [field]: one })])),
  ]),
  'a byte short': fullStock.slice(0, -2),
  'a byte long': `${fullStock}00`,
  'a word long': configOf([0, 0, 0, 0]),
  empty: '0x',
}

const step = BigInt(packetOf([[EXPLORE, 1]]))
const repeated = (count, opcode) => times(count, () => [opcode, 1])

export const packets = [
  ...[0n, 2n ** 256n - 1n, 0x10n, step | (1n << 16n), step | (1n << 239n)].map(word),
  ...times(16, (bit) => word(step | (1n << BigInt(240 + bit)))),
  word(BigInt(packetOf(repeated(15, EXPLORE))) | (15n << 240n)),
  ...times(15, (index) => packetOf([[index + 1, 4095]])),
  ...times(9, (index) => packetOf(repeated(15, index + 1))),
  ...times(15, (count) => packetOf(repeated(count + 1, UPGRADE))),
  ...times(14, (count) => packetOf([...repeated(count, BUY), ...repeated(2, POTION)])),
  // Its count, 14, lies where a sixteenth opcode would.
  packetOf([...repeated(14, EXPLORE), [14, 0]]),
  packetOf([BUY, DROP, POTION, BUY, POTION, BUY, EQUIP, EQUIP, DROP, EQUIP].map((opcode) => [opcode, 1])),
]
