import type { Instruction } from '../../transcript/packet.js'
import { type Adventurer, type DelveStat, delveStats, most, mostHealthOf } from './adventurer.js'
import { delveInstructions as make } from './instructions.js'
import { BODY, CHARM, HEAD, powerOf, slotOf, WEAPON } from './items.js'
import { type DelveMarket, priceOf, stockOf } from './market.js'
import { buy, drink, drop, equip, potionsPrice, upgrade } from './outfit.js'

// Chores need no luck, so each is tried on the rules themselves, and planned only if they allow it.

type Camp = { hero: Adventurer; emit: undefined }

/** How much of each stat a bot wants, in proportion. */
export type Build = Record<DelveStat, number>

const gainFrom = ({ equipment }: Adventurer, item: number): number => powerOf(item) - powerOf(equipment[slotOf(item)])

function planUpgrades(camp: Camp, build: Build): Instruction[] {
  const { hero } = camp
  const need = (stat: DelveStat): number => (hero[stat] === most.stat ? -1 : build[stat] / (hero[stat] + 1))
  const planned: Instruction[] = []
  while (planned.length < 3) {
    const stat = delveStats.reduce((best, one) => (need(one) > need(best) ? one : best))
    if (!upgrade(camp, delveStats.indexOf(stat))) break
    planned.push(make.upgrade(stat))
  }
  return planned
}

function planBag(camp: Camp): Instruction[] {
  const { hero } = camp
  const best = hero.bag.toSorted((a, b) => gainFrom(hero, b) - gainFrom(hero, a) || a - b)[0]
  const planned = best && gainFrom(hero, best) > 0 && equip(camp, best) ? [make.equip(best)] : []
  const worst = Math.min(...hero.bag)
  return hero.bag.length === most.bag && drop(camp, worst) ? [...planned, make.drop(worst)] : planned
}

const potionsWanted = (hero: Adventurer): number => Math.min(31, Math.floor((mostHealthOf(hero) - hero.health) / 10))

function planPurchases(camp: Camp, market: DelveMarket): Instruction[] {
  const { hero } = camp
  const stock = stockOf(market, hero).reverse()
  const canSpare = (item: number): boolean =>
    priceOf(hero, item) + potionsPrice(hero, potionsWanted(hero), true) <= hero.gold
  const planned: Instruction[] = []
  for (const slot of [WEAPON, BODY, HEAD, CHARM]) {
    const item = stock.find((one) => slotOf(one) === slot && gainFrom(hero, one) > 0 && canSpare(one))
    if (item && planned.length < 3 && buy(camp, market, item, true)) planned.push(make.buy(item, { wear: true }))
  }
  return planned
}

function planPotions(camp: Camp, isAbsorbed: boolean): Instruction[] {
  for (let count = potionsWanted(camp.hero); count > 0; count--)
    if (drink(camp, count, isAbsorbed)) return [make.potion(count)]
  return []
}

/** Up to nine legal instructions that ready an adventurer, and that adventurer after them. */
export function planChores(
  run: Adventurer,
  market: DelveMarket,
  build: Build,
): { chores: Instruction[]; hero: Adventurer } {
  const hero = { ...run, equipment: [...run.equipment], bag: [...run.bag] }
  const camp = { hero, emit: undefined }
  const upgrades = planUpgrades(camp, build)
  if (hero.beastKind !== 0) return { chores: upgrades, hero }
  const [tidying, purchases] = [planBag(camp), planPurchases(camp, market)]
  return { chores: [...upgrades, ...tidying, ...purchases, ...planPotions(camp, purchases.length > 0)], hero }
}
