import { type Adventurer, delveStats, levelOf, most, owns } from './adventurer.js'
import { slotOf } from './items.js'
import { type DelveMarket, isInStock, priceOf } from './market.js'
import { heal, type Scene } from './scene.js'

// The instructions that need no luck. Each says whether it was legal, and changes nothing if it was not.

type Camp = Omit<Scene, 'seed'>

export function upgrade({ hero, emit }: Camp, stat: number): boolean {
  const name = delveStats[stat]
  if (!name || hero.statPoints === 0 || hero[name] === most.stat) return false
  hero.statPoints--
  hero[name]++
  if (name === 'vitality') heal(hero, 10)
  emit?.('UPGRADE', { stat, value: hero[name] })
  return true
}

function wear({ hero, emit }: Camp, item: number): void {
  const slot = slotOf(item)
  const replaced = hero.equipment[slot] ?? 0
  hero.equipment[slot] = item
  if (replaced !== 0) hero.bag.push(replaced)
  emit?.('EQUIP', { item, slot, replaced })
}

function takeFromBag({ bag }: Adventurer, item: number): boolean {
  const place = bag.indexOf(item)
  if (place >= 0) bag.splice(place, 1)
  return place >= 0
}

export function equip(camp: Camp, item: number): boolean {
  if (!takeFromBag(camp.hero, item)) return false
  wear(camp, item)
  return true
}

export function drop({ hero, emit }: Camp, item: number): boolean {
  if (hero.equipment[slotOf(item)] === item) hero.equipment[slotOf(item)] = 0
  else if (!takeFromBag(hero, item)) return false
  emit?.('DROP', { item })
  return true
}

export function buy(camp: Camp, market: DelveMarket, item: number, isWorn: boolean): boolean {
  const { hero, emit } = camp
  const price = priceOf(hero, item)
  const hasRoom = hero.bag.length < most.bag || (isWorn && hero.equipment[slotOf(item)] === 0)
  const isOnSale = hero.beastKind === 0 && isInStock(market, hero, item) && !owns(hero, item)
  if (!isOnSale || !hasRoom || hero.gold < price) return false
  hero.gold -= price
  emit?.('PURCHASE', { item, price })
  if (isWorn) wear(camp, item)
  else hero.bag.push(item)
  return true
}

export function potionsPrice(hero: Adventurer, count: number, isAbsorbed: boolean): number {
  const total = count * (2 + (levelOf(hero) >> 1))
  return isAbsorbed ? (total + 1) >> 1 : total
}

export function drink({ hero, emit }: Camp, count: number, isAbsorbed: boolean): boolean {
  const price = potionsPrice(hero, count, isAbsorbed)
  if (hero.beastKind !== 0 || hero.gold < price) return false
  hero.gold -= price
  const healed = heal(hero, 10 * count)
  emit?.('POTION', { count, price, healed, health: hero.health })
  return true
}
