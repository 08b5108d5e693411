import { type Adventurer, type DelveEnding, type DelveStat, levelOf, mostHealthOf, owns } from './adventurer.js'
import type { DelveConfig } from './delveConfig.js'
import { leastBlow, mostBlow } from './fight.js'
import { beastElement, beastRank, elementOf, powerOf, slotOf } from './items.js'
import { priceOf, stockOf } from './market.js'
import { potionsPrice } from './outfit.js'

export type DelveItem = { item: number; slot: number; element: number; power: number }

export type DelveView = {
  xp: number
  level: number
  nextLevelXp: number
  health: number
  mostHealth: number
  gold: number
  statPoints: number
  stats: Record<DelveStat, number>
  /** The weapon, body, head and charm. */
  equipment: (DelveItem | null)[]
  bag: DelveItem[]
  /** `leastBlow` and `mostBlow` are what the attack policies judge by. */
  beast: {
    kind: number
    level: number
    health: number
    element: number
    rank: number
    leastBlow: number
    mostBlow: number
  } | null
  stock: (DelveItem & { price: number; isOwned: boolean })[]
  potionPrice: number
  end: DelveEnding | null
}

const viewItem = (item: number): DelveItem => ({
  item,
  slot: slotOf(item),
  element: elementOf(item),
  power: powerOf(item),
})

function viewBeast(hero: Adventurer): DelveView['beast'] {
  const { beastKind: kind, beastLevel: level, beastHealth: health } = hero
  if (kind === 0) return null
  const reach = { leastBlow: leastBlow(hero), mostBlow: mostBlow(hero) }
  return { kind, level, health, element: beastElement(kind), rank: beastRank(kind), ...reach }
}

/** All that a client draws of an adventurer. */
export function viewAdventurer(hero: Adventurer, { market }: DelveConfig): DelveView {
  const { xp, health, gold, statPoints, strength, dexterity, vitality, wisdom, charisma, end } = hero
  const level = levelOf(hero)
  return {
    xp,
    level,
    nextLevelXp: 4 * level * level,
    health,
    mostHealth: mostHealthOf(hero),
    gold,
    statPoints,
    stats: { strength, dexterity, vitality, wisdom, charisma },
    equipment: hero.equipment.map((item) => (item === 0 ? null : viewItem(item))),
    bag: hero.bag.map(viewItem),
    beast: viewBeast(hero),
    stock: stockOf(market, hero).map((item) => ({
      ...viewItem(item),
      price: priceOf(hero, item),
      isOwned: owns(hero, item),
    })),
    potionPrice: potionsPrice(hero, 1, false),
    end,
  }
}
