import type { Adventurer } from './adventurer.js'
import { beastElement, beastRank, CHARM, elementOf, powerOf, scale, WEAPON } from './items.js'
import { draw } from './luck.js'
import { endRun, gainGold, gainXp, hurt, type Scene } from './scene.js'

const isFighting = ({ end, beastKind }: Adventurer): boolean => end === null && beastKind !== 0

/** What a blow with this roll deals to the beast at hand, unless it is doubled. */
export function blowDamage({ strength, equipment, beastKind }: Adventurer, roll: number): number {
  const weapon = equipment[WEAPON]
  const damage = 2 + strength + 3 * powerOf(weapon) + roll
  return weapon ? scale(damage, elementOf(weapon), beastElement(beastKind)) : damage
}

export const leastBlow = (hero: Adventurer): number => blowDamage(hero, 0)
export const mostBlow = (hero: Adventurer): number => 2 * blowDamage(hero, 3)

/** What a strike of this force deals through the item in a slot. */
export function strikeDamage({ equipment, beastKind }: Adventurer, slot: number, force: number): number {
  const armour = equipment[slot]
  const scaled = armour ? scale(force, beastElement(beastKind), elementOf(armour)) : (force * 3) >> 1
  return Math.max(1, scaled - powerOf(armour))
}

export function beastStrikes(scene: Scene): void {
  const { hero } = scene
  const rank = beastRank(hero.beastKind)
  const slot = 1 + draw(scene, 2)
  const damage = strikeDamage(hero, slot, hero.beastLevel + rank + draw(scene, rank + 1))
  hurt(hero, damage)
  scene.emit?.('STRIKE', { beast: hero.beastKind, slot, damage, health: hero.health })
  if (hero.health === 0) endRun(scene, 'SLAIN')
}

function loseBeast(hero: Adventurer): void {
  hero.beastKind = 0
  hero.beastLevel = 0
  hero.beastHealth = 0
}

function kill(scene: Scene): void {
  const { hero } = scene
  const { beastKind: beast, beastLevel: level } = hero
  const gold = gainGold(hero, level + 2 * beastRank(beast))
  const xp = level + beastRank(beast) + 1
  loseBeast(hero)
  scene.emit?.('KILL', { beast, level, gold, xp })
  gainXp(scene, xp)
}

export function attack(scene: Scene, blows: number, policy: number): void {
  const { hero } = scene
  for (let blow = 0; blow < blows && isFighting(hero); blow++) {
    if (policy !== 0 && (policy === 1 ? leastBlow(hero) : mostBlow(hero)) >= hero.beastHealth) {
      scene.emit?.('HOLD', { beast: hero.beastKind, policy, beastHealth: hero.beastHealth })
      return
    }
    const plain = blowDamage(hero, draw(scene, 4))
    const isCritical = draw(scene, 100) < 5 + 5 * powerOf(hero.equipment[CHARM])
    const damage = isCritical ? 2 * plain : plain
    hero.beastHealth = Math.max(0, hero.beastHealth - damage)
    scene.emit?.('BLOW', { beast: hero.beastKind, damage, isCritical, beastHealth: hero.beastHealth })
    if (hero.beastHealth === 0) kill(scene)
    else beastStrikes(scene)
  }
}

export function flee(scene: Scene, tries: number): void {
  const { hero } = scene
  for (let tried = 0; tried < tries && isFighting(hero); tried++) {
    const hasEscaped = draw(scene, hero.beastLevel + hero.dexterity + 4) < hero.dexterity + 2
    scene.emit?.('FLIGHT', { beast: hero.beastKind, hasEscaped })
    if (hasEscaped) {
      loseBeast(hero)
      gainXp(scene, 1)
    } else beastStrikes(scene)
  }
}
