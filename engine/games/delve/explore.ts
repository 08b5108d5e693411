import { levelOf, most, owns } from './adventurer.js'
import { beastStrikes } from './fight.js'
import { beastRank, HEAD, itemCount, powerOf } from './items.js'
import { draw } from './luck.js'
import { endRun, gainGold, gainXp, heal, hurt, type Scene } from './scene.js'

function meetBeast(scene: Scene, level: number): void {
  const { hero } = scene
  hero.beastKind = 1 + draw(scene, 15)
  hero.beastLevel = 1 + draw(scene, 2 * level + 1)
  hero.beastHealth = 4 + 3 * hero.beastLevel + draw(scene, 4 * beastRank(hero.beastKind))
  const isAmbush = draw(scene, level + 10) >= 5 + hero.wisdom
  scene.emit?.('ENCOUNTER', { beast: hero.beastKind, level: hero.beastLevel, beastHealth: hero.beastHealth, isAmbush })
  if (isAmbush) beastStrikes(scene)
}

function meetObstacle(scene: Scene, level: number): void {
  const { hero } = scene
  const obstacle = 1 + draw(scene, 9)
  const isDodged = draw(scene, level + 10) < 3 + hero.dexterity
  const damage = isDodged ? 0 : Math.max(1, level + 2 + draw(scene, level + 4) - powerOf(hero.equipment[HEAD]))
  hurt(hero, damage)
  scene.emit?.('OBSTACLE', { obstacle, isDodged, damage, health: hero.health })
  if (hero.health === 0) endRun(scene, 'TRAPPED')
}

function findGold(scene: Scene, level: number): void {
  const gold = gainGold(scene.hero, 1 + draw(scene, level + 4))
  scene.emit?.('FIND_GOLD', { gold })
}

function findHealth(scene: Scene, level: number): void {
  const healed = heal(scene.hero, 5 + draw(scene, 2 * level + 5))
  scene.emit?.('FIND_HEALTH', { healed, health: scene.hero.health })
}

function findItem(scene: Scene): void {
  const { hero } = scene
  const item = 1 + draw(scene, itemCount)
  const isKept = !owns(hero, item) && hero.bag.length < most.bag
  if (isKept) hero.bag.push(item)
  const gold = isKept ? 0 : gainGold(hero, powerOf(item))
  scene.emit?.('FIND_ITEM', { item, isKept, gold })
}

export function explore(scene: Scene, steps: number): void {
  const { hero } = scene
  for (let step = 0; step < steps && hero.end === null && hero.beastKind === 0; step++) {
    const level = levelOf(hero)
    const roll = draw(scene, 100)
    if (roll < 45) meetBeast(scene, level)
    else if (roll < 70) meetObstacle(scene, level)
    else if (roll < 85) findGold(scene, level)
    else if (roll < 96) findHealth(scene, level)
    else findItem(scene)
    if (roll >= 45 && hero.end === null) gainXp(scene, 1)
  }
}
