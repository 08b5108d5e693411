import { keccak256, numberToHex, toHex } from 'viem'
import { describe, expect, it } from 'vitest'
import { encodePacket } from '../../transcript/packet.js'
import { runPacket } from '../../transcript/runTranscript.js'
import { delveStats } from './adventurer.js'
import { delveRules as rules } from './delveRules.js'
import { viewAdventurer } from './delveView.js'
import { delveInstructions } from './instructions.js'
import { defaultMarket } from './market.js'

const { explore, attack, flee, upgrade, equip, drop, buy, potion, surrender } = delveInstructions
// All but item 100 is in stock.
const config = { market: defaultMarket.map((_, place) => (place === 99 ? 0 : 32)) }
const entropies = Array.from({ length: 200 }, (_, seed) => keccak256(toHex(seed)))
const plain = { ...rules.unpack(numberToHex(0, { size: 32 })), health: 50, gold: 25, equipment: [1, 0, 0, 0] }
const beast = { beastKind: 3, beastLevel: 2, beastHealth: 30 }
const fullBag = [2, 3, 4, 5, 6, 7]

function play(fields, instructions, entropy = entropies[0]) {
  const [run, events] = [structuredClone({ ...plain, ...fields }), []]
  const emit = (kind, data) => events.push({ kind, ...data })
  runPacket(rules, run, { config, entropy, emit, packet: encodePacket(instructions), index: 0 })
  return { run, events, kinds: events.map(({ kind }) => kind) }
}

it('begins with five stat points spent, a plain weapon and full health', () => {
  const runs = entropies.map((entropy) => rules.begin(config, entropy))
  for (const run of runs) {
    expect(delveStats.reduce((sum, stat) => sum + run[stat], 0)).toBe(5)
    expect(run).toMatchObject({ xp: 0, gold: 25, health: 100 + 10 * run.vitality, end: null })
  }
  expect(new Set(runs.map(({ equipment }) => equipment.join()))).toEqual(new Set(['1,0,0,0', '5,0,0,0', '9,0,0,0']))
})

describe('the packed adventurer', () => {
  it.each([
    [{ xp: 65_535, gold: 1 }, 0xffffn | (1n << 26n)],
    [{ strength: 1, charisma: 31 }, (1n << 46n) | (31n << 66n)],
    [{ equipment: [0, 0, 0, 100], bag: [101, 1] }, (100n << 92n) | (101n << 99n) | (1n << 106n)],
    [{ beastKind: 15, beastLevel: 257, beastHealth: 1023 }, (15n << 141n) | (257n << 145n) | (1023n << 154n)],
    [{ marketSeed: 65_535, groups: 480, end: 'ILLEGAL' }, (65_535n << 164n) | (480n << 180n) | (5n << 190n)],
  ])('holds %j in its bits', (fields, bits) => {
    const run = { ...plain, health: 0, gold: 0, equipment: [0, 0, 0, 0], ...fields }
    const word = numberToHex(bits, { size: 32 })
    expect([rules.pack(run), rules.unpack(word)]).toEqual([word, run])
  })

  it('refuses stray bits, an unknown ending, a gap in the bag and a field that overflows', () => {
    for (const bits of [1n << 198n, 6n << 190n, 1n << 106n])
      expect(() => rules.unpack(numberToHex(bits, { size: 32 }))).toThrow('is no adventurer')
    expect(() => rules.pack({ ...plain, gold: 4096 })).toThrow('4096 does not fit')
  })
})

it.each([
  ['heals with vitality', { statPoints: 1 }, [upgrade('vitality')], { vitality: 1, health: 60, statPoints: 0 }],
  ['swaps to the end of the bag', { bag: [5, 2] }, [equip(5)], { equipment: [5, 0, 0, 0], bag: [2, 1] }],
  ['drops what is worn or carried', { bag: [2, 3] }, [drop(1), drop(2)], { equipment: [0, 0, 0, 0], bag: [3] }],
  ['takes charisma off a price, down to 1', { charisma: 5 }, [buy(13), buy(2)], { gold: 21, bag: [13, 2] }],
  ['needs no room to fill an empty slot', { bag: fullBag }, [buy(8, { wear: true })], { equipment: [1, 0, 0, 8] }],
  ['halves only an absorbed potion', { xp: 4 }, [buy(2), potion(3), potion(3)], { gold: 7, health: 100, groups: 2 }],
  ['neither attacks nor flees with no beast', {}, [attack(6), flee(3)], { health: 50, xp: 0, groups: 2 }],
  ['does not explore past a beast', beast, [explore(4)], { ...beast, health: 50, xp: 0 }],
  ['stops at a surrender', {}, [surrender(), potion()], { end: 'SURRENDERED', gold: 25, groups: 1 }],
  ['keeps what came before an illegal instruction', {}, [buy(2), buy(2), buy(3)], { end: 'ILLEGAL', bag: [2] }],
  ['caps xp and gold', { ...beast, beastHealth: 1, xp: 65_534, gold: 4094 }, [attack()], { xp: 65_535, gold: 4095 }],
])('%s', (_, fields, instructions, expected) => {
  expect(play(fields, instructions).run).toMatchObject({ end: null, ...expected })
})

it.each([
  ['an upgrade with no point', {}, upgrade('wisdom')],
  ['an upgrade past 31', { statPoints: 1, wisdom: 31 }, upgrade('wisdom')],
  ['equipping what is worn', beast, equip(1)],
  ['dropping what is not owned', {}, drop(2)],
  ['buying before a beast', beast, buy(2)],
  ['buying what is out of stock', { gold: 99 }, buy(100)],
  ['buying what is owned', {}, buy(1)],
  ['buying on credit', { gold: 3 }, buy(2)],
  ['buying into a full bag', { bag: fullBag }, buy(8)],
  ['displacing into a full bag', { bag: fullBag }, buy(9, { wear: true })],
  ['drinking before a beast', beast, potion()],
  ['drinking on credit', {}, potion(13)],
])('ends the run at %s, and changes nothing else', (_, fields, instruction) => {
  const { run, events } = play(fields, [instruction])
  expect(run).toEqual({ ...plain, ...fields, groups: 1, end: 'ILLEGAL' })
  expect(events).toEqual([{ kind: 'END', reason: 'ILLEGAL', xp: 0 }])
})

describe('a fight', () => {
  it('costs one strike for each group of equips', () => {
    const { kinds } = play({ ...beast, bag: fullBag }, [2, 3, 4, 5, 6].map(equip))
    expect(kinds.join(' ')).toBe('EQUIP EQUIP EQUIP EQUIP STRIKE EQUIP STRIKE')
  })

  it.each([
    [3, 5, 16],
    [1, 7, 24],
    [2, 2, 8],
  ])('deals a beast of kind %i from %i to %i, which the policies and the view go by', (beastKind, least, most) => {
    const damages = entropies.map((entropy) => play({ ...beast, beastKind }, [attack()], entropy).events[0].damage)
    expect([Math.min(...damages), Math.max(...damages)]).toEqual([least, most])
    const first = (policy) => (beastHealth) => play({ ...beast, beastKind, beastHealth }, [attack(1, policy)]).kinds[0]
    expect([least, least + 1].map(first('STOP_BEFORE_CERTAIN_KILL'))).toEqual(['HOLD', 'BLOW'])
    expect([most, most + 1].map(first('STOP_BEFORE_POSSIBLE_KILL'))).toEqual(['HOLD', 'BLOW'])
    expect(viewAdventurer({ ...plain, ...beast, beastKind }, config).beast).toMatchObject({
      leastBlow: least,
      mostBlow: most,
    })
  })

  it('pays for a kill, with a point for each level', () => {
    const { run, events } = play({ beastKind: 15, beastLevel: 10, beastHealth: 1 }, [attack(6)])
    expect(run).toMatchObject({ xp: 16, gold: 45, statPoints: 2, beastKind: 0, beastLevel: 0, beastHealth: 0 })
    expect(events.slice(1)).toEqual([
      { kind: 'KILL', beast: 15, level: 10, gold: 20, xp: 16 },
      { kind: 'LEVEL_UP', level: 3, statPoints: 2 },
    ])
  })

  it('leaves the slain facing their beast', () => {
    const { run, kinds } = play({ ...beast, health: 1 }, [attack(6), flee(3)])
    expect(run).toMatchObject({ end: 'SLAIN', health: 0, beastKind: 3 })
    expect(kinds).toEqual(['BLOW', 'STRIKE', 'END'])
  })
})

it('shows a client the level, the limits and the stock at its prices', () => {
  const view = viewAdventurer({ ...plain, xp: 16, vitality: 2, charisma: 1 }, config)
  expect(view).toMatchObject({ level: 3, nextLevelXp: 36, mostHealth: 120, potionPrice: 3, beast: null })
  expect(view.equipment).toEqual([{ item: 1, slot: 0, element: 0, power: 1 }, null, null, null])
  expect(view.stock).toHaveLength(100)
  expect(view.stock[0]).toMatchObject({ item: 1, price: 3, isOwned: true })
  expect(view.stock.at(-1)).toEqual({ item: 101, slot: 0, element: 1, power: 9, price: 35, isOwned: false })
})
