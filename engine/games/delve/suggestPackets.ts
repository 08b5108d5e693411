import type { Hex } from 'viem'
import { encodePacket, type Instruction, instructionsPerPacket } from '../../transcript/packet.js'
import { type Adventurer, levelOf } from './adventurer.js'
import type { DelveConfig } from './delveConfig.js'
import { blowDamage, strikeDamage } from './fight.js'
import { delveInstructions as make } from './instructions.js'
import { BODY, beastRank, HEAD, powerOf, WEAPON } from './items.js'
import { type Build, planChores } from './planChores.js'

type Style = {
  build: Build
  /** The share of its health that it expects to spend on one packet. */
  daring: number
  /** Whether it ends by looking for one more beast, to size up next round. Facing one, it cannot shop. */
  scouts: boolean
}

const styles: readonly Style[] = [
  { build: { strength: 4, dexterity: 1, vitality: 4, wisdom: 2, charisma: 1 }, daring: 0.35, scouts: false },
  { build: { strength: 2, dexterity: 4, vitality: 4, wisdom: 3, charisma: 1 }, daring: 0.2, scouts: false },
  { build: { strength: 6, dexterity: 0, vitality: 2, wisdom: 1, charisma: 0 }, daring: 0.9, scouts: false },
  { build: { strength: 3, dexterity: 3, vitality: 3, wisdom: 4, charisma: 2 }, daring: 0.3, scouts: true },
]

/** About what killing the beast at hand costs in health. */
function costOfBeast(hero: Adventurer): number {
  const force = hero.beastLevel + Math.ceil(1.5 * beastRank(hero.beastKind))
  const strikes = Math.ceil(hero.beastHealth / blowDamage(hero, 1)) - 1
  return (strikes * (strikeDamage(hero, BODY, force) + strikeDamage(hero, HEAD, force))) / 2
}

/** About how many blows a beast of the adventurer's level takes. */
const blowsToKill = (hero: Adventurer): number =>
  (13 + 3 * levelOf(hero)) / (3 + hero.strength + 3 * powerOf(hero.equipment[WEAPON]))

/** About what exploring up to the next beast, and killing it, costs in health. */
function costOfOuting(hero: Adventurer): number {
  const level = levelOf(hero)
  const strikes = 0.5 + blowsToKill(hero)
  const through = (slot: number): number => {
    const power = powerOf(hero.equipment[slot])
    return Math.max(1, power === 0 ? 1.5 * (level + 5) : level + 5 - power)
  }
  return (strikes * (through(BODY) + through(HEAD))) / 2
}

function planPacket(run: Adventurer, { market }: DelveConfig, { build, daring, scouts }: Style): Instruction[] {
  const { chores, hero } = planChores(run, market, build)
  const planned = [...chores]
  let spare = hero.health * daring
  if (hero.beastKind !== 0) {
    const cost = costOfBeast(hero)
    planned.push(cost < hero.health * Math.max(daring, 0.5) ? make.attack(6) : make.flee(3))
    spare -= cost
  }
  const room = Math.floor((instructionsPerPacket - planned.length - 2) / 2)
  const outings = Math.max(0, Math.min(room, Math.floor(spare / costOfOuting(hero))))
  // Few blows to each outing, so that a tough beast uses up the packet's blows and not its health.
  const blows = Math.min(6, Math.ceil(blowsToKill(hero)) + 1)
  for (let outing = 0; outing < outings; outing++) planned.push(make.explore(4), make.attack(blows))
  // Too weak for a whole fight, it still needs gold for potions: it tries a short one, and runs.
  if (outings === 0 && hero.beastKind === 0) planned.push(make.explore(2), make.attack(2))
  planned.push(make.flee(3))
  return scouts ? [...planned, make.explore(4)] : planned
}

/** A bot's packet in each style: balanced, wary, reckless and scouting. None is ever illegal or malformed. */
export function suggestDelvePackets(run: Adventurer | undefined, config: DelveConfig): Hex[] {
  const blind = (steps: number): Instruction[] => [make.explore(steps), make.attack(6), make.flee(3)]
  const plans = run ? styles.map((style) => planPacket(run, config, style)) : [blind(4), blind(1)]
  return [...new Set(plans.map(encodePacket))]
}
