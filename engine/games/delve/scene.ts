import type { Emit } from '../../transcript/runRules.js'
import { type Adventurer, type DelveEnding, levelOf, most, mostHealthOf } from './adventurer.js'
import { draw, type Luck } from './luck.js'

/** What one group plays out in. */
export type Scene = Luck & { hero: Adventurer; emit: Emit | undefined }

export function endRun({ hero, emit }: Omit<Scene, 'seed'>, reason: DelveEnding): void {
  hero.end = reason
  emit?.('END', { reason, xp: hero.xp })
}

export function gainXp(scene: Scene, xp: number): void {
  const { hero } = scene
  const before = levelOf(hero)
  hero.xp = Math.min(most.xp, hero.xp + xp)
  const level = levelOf(hero)
  if (level === before) return
  hero.statPoints += level - before
  hero.marketSeed = draw(scene, 65_536)
  scene.emit?.('LEVEL_UP', { level, statPoints: level - before })
}

/** Returns what was really gained. */
export function gainGold(hero: Adventurer, gold: number): number {
  const gained = Math.min(gold, most.gold - hero.gold)
  hero.gold += gained
  return gained
}

/** Returns what was really healed. */
export function heal(hero: Adventurer, health: number): number {
  const healed = Math.min(health, mostHealthOf(hero) - hero.health)
  hero.health += healed
  return healed
}

export function hurt(hero: Adventurer, damage: number): void {
  hero.health = Math.max(0, hero.health - damage)
}
