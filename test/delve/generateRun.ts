import { numberToHex } from 'viem'
import { stockOf } from '../../engine/games/delve/market.js'
import {
  actionEntropy,
  attackPolicies,
  decodePacket,
  defaultMarket,
  delve,
  delveStats,
  encodePacket,
  foldWord,
  delveInstructions as make,
  runPacket,
  suggestDelvePackets,
} from '../../engine/index.js'
import { seededRandom } from '../support/seededRandom.js'

const rules = delve.transcript

export const markets = {
  default: () => defaultMarket,
  empty: () => defaultMarket.map(() => 0),
  full: () => defaultMarket.map(() => 32),
  uneven: (random) => defaultMarket.map(() => random.below(33)),
}

function after(run, scope) {
  const next = { ...run, equipment: [...run.equipment], bag: [...run.bag] }
  runPacket(rules, next, { ...scope, index: 0 })
  return next
}

/** A few well-formed instructions of one opcode, on what the adventurer has or sees more often than not. */
function someInstructions(random, run, config) {
  const upTo = (most) => 1 + random.below(most)
  const among = (items) => (items.length > 0 && random.chance(0.9) ? random.pick(items) : upTo(101))
  const several = (most, one) => Array.from({ length: upTo(upTo(most)) }, one)
  const cheapest = () => stockOf(config.market, run).slice(0, 12)
  return random.pick([
    () => [make.explore(upTo(4))],
    () => [make.explore(upTo(4)), make.attack(upTo(6), random.pick(attackPolicies))],
    () => [make.attack(upTo(6), random.pick(attackPolicies))],
    () => [make.flee(upTo(3))],
    () => several(10, () => make.upgrade(random.pick(delveStats))),
    () => several(6, () => make.equip(among(run.bag))),
    () => several(6, () => make.drop(among([...run.bag, ...run.equipment.filter(Boolean)]))),
    () => several(8, () => make.buy(among(cheapest()), { wear: random.chance(0.5) })),
    () => [make.buy(among(cheapest())), make.potion(upTo(5))],
    () => [make.potion(upTo(upTo(31)))],
  ])()
}

function whimsicalPacket(random, run, config, isCareful) {
  const [instructions, entropy] = [[], random.word()]
  for (let tries = 1 + random.below(12); tries > 0; tries--) {
    const more = someInstructions(random, run, config).slice(0, 15 - instructions.length)
    const packet = encodePacket([...instructions, ...more])
    if (!isCareful || after(run, { config, entropy, packet }).end !== 'ILLEGAL') instructions.push(...more)
  }
  return encodePacket(instructions.length > 0 ? instructions : [make.explore()])
}

const oddOperands = [[0, 5], [3, 7, 28], [0, 4], [5], [0, 102], [0, 102], [0, 102, 128, 230, 257], [0, 32], [1]]

/** Spoils a good packet. Most ways make it malformed, and a flipped bit may only make it another packet. */
function spoil(random, packet) {
  const instructions = decodePacket(packet)
  const place = random.below(instructions.length)
  const replace = (opcode, operand) => encodePacket(instructions.with(place, { opcode, operand }))
  const word = (value) => numberToHex(value, { size: 32 })
  const opcode = 1 + random.below(9)
  return random.pick([
    () => replace(opcode, random.pick(oddOperands[opcode - 1])),
    () => replace(opcode, random.pick(oddOperands[opcode - 1])),
    () => replace(10 + random.below(6), random.below(4)),
    () => word(BigInt(packet) & ~(15n << BigInt(16 * place))),
    () => word(BigInt(packet) ^ (1n << BigInt(240 + random.below(16)))),
    () => word(BigInt(packet) ^ (1n << BigInt(random.below(240)))),
    () => random.pick([word(0n), word(BigInt(packet) | (15n << 240n)), random.word()]),
  ])()
}

const players = {
  bot: (_, suggestions) => suggestions()[0],
  fickle: (random, suggestions) => random.pick(suggestions()),
  whimsical: (random, suggestions, whim) => (random.chance(0.5) ? whim(true) : suggestions()[0]),
  careless: (random, suggestions, whim) => (random.chance(0.25) ? whim(false) : suggestions()[0]),
  garbled: (random, suggestions) => (random.chance(0.25) ? spoil(random, suggestions()[0]) : suggestions()[0]),
  quitter: (random, suggestions) => {
    const [packet] = suggestions()
    const instructions = decodePacket(packet)
    return random.chance(0.2)
      ? encodePacket(instructions.with(random.below(instructions.length), make.surrender()))
      : packet
  },
  // It gets the best of several draws and favours one stat, to reach levels and limits that no fair run would.
  charmed: (random, suggestions, whim, run) => {
    if (random.chance(0.1)) return whim(true)
    const stat = run.strength < 31 || random.chance(0.2) ? 'strength' : 'vitality'
    const chores = decodePacket(suggestions()[0]).filter(({ opcode }) => opcode > 4)
    const upgrades = Array.from({ length: Math.min(run.statPoints, 4) }, () => make.upgrade(stat))
    const outings = Array.from({ length: 14 }, (_, place) => (place % 2 ? make.attack(6) : make.explore(4)))
    const planned = [...chores, ...upgrades]
    return encodePacket([...planned, ...outings.slice(0, (15 - planned.length) & ~1)])
  },
}

/** One seat's transcript, which depends on the seed alone. It goes on after its run has ended. */
export function generateRun(seed, wanted = {}) {
  const random = seededRandom(seed)
  const { player = random.pick(Object.keys(players)), market = random.pick(Object.keys(markets)) } = wanted
  const { rounds = player === 'charmed' ? 32 : random.below(33) } = wanted
  const config = { requiredStake: 1n, clockSeconds: 5, seats: 2, rounds: 32, market: markets[market](random) }
  const [root, opening] = [random.word(), random.word()]
  const words = [opening]
  let fold = foldWord(root, opening)
  let run = rules.begin(config, actionEntropy(fold))

  for (let round = 0; round < rounds; round++) {
    const suggestions = () => suggestDelvePackets(run, config)
    const whim = (isCareful) => whimsicalPacket(random, run, config, isCareful)
    const packet = run.end ? random.word() : players[player](random, suggestions, whim, run)
    const play = (randomness) => {
      const folded = foldWord(foldWord(fold, packet), randomness)
      return { randomness, folded, next: after(run, { config, entropy: actionEntropy(folded), packet }) }
    }
    const luck = Array.from({ length: player === 'charmed' ? 12 : 1 }, () => play(random.word()))
    const worth = ({ next }) => (next.end ? -1 : next.xp + next.health)
    const { randomness, folded, next } = luck.reduce((best, one) => (worth(one) > worth(best) ? one : best))
    words.push(packet, randomness)
    ;[fold, run] = [folded, next]
  }
  if (rounds > 0 && !wanted.rounds && random.chance(0.1)) words.pop()
  return { player, market, config, root, words }
}
