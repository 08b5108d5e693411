import type { Hex } from 'viem'
import type { Group } from '../../transcript/groups.js'
import type { Instruction } from '../../transcript/packet.js'
import type { RunRules } from '../../transcript/runRules.js'
import { type Adventurer, adventurerCodec, type DelveStat, delveStats, mostHealthOf } from './adventurer.js'
import type { DelveConfig } from './delveConfig.js'
import { explore } from './explore.js'
import { attack, beastStrikes, flee } from './fight.js'
import { delveGrammar, delveOpcodes, isDelveInstruction, WEAR } from './instructions.js'
import { WEAPON } from './items.js'
import { draw, groupSeed, openingSeed } from './luck.js'
import type { DelveMarket } from './market.js'
import { buy, drink, drop, equip, upgrade } from './outfit.js'
import { endRun, type Scene } from './scene.js'

function begin(entropy: Hex): Adventurer {
  const luck = { seed: openingSeed(entropy) }
  const hero: Adventurer = {
    xp: 0,
    health: 0,
    gold: 25,
    statPoints: 0,
    strength: 0,
    dexterity: 0,
    vitality: 0,
    wisdom: 0,
    charisma: 0,
    equipment: [0, 0, 0, 0],
    bag: [],
    beastKind: 0,
    beastLevel: 0,
    beastHealth: 0,
    marketSeed: 0,
    groups: 0,
    end: null,
  }
  for (let point = 0; point < 5; point++) hero[delveStats[draw(luck, 5)] as DelveStat]++
  hero.equipment[WEAPON] = 1 + 4 * draw(luck, 3)
  hero.marketSeed = draw(luck, 65_536)
  hero.health = mostHealthOf(hero)
  return hero
}

type GroupScene = Scene & { group: Group; market: DelveMarket }

/** Says whether the instruction was legal. */
function perform(scene: GroupScene, { opcode, operand }: Instruction, index: number): boolean {
  switch (opcode) {
    case delveOpcodes.EXPLORE:
      explore(scene, operand)
      return true
    case delveOpcodes.ATTACK:
      attack(scene, operand >> 2, operand & 3)
      return true
    case delveOpcodes.FLEE:
      flee(scene, operand)
      return true
    case delveOpcodes.UPGRADE:
      return upgrade(scene, operand)
    case delveOpcodes.EQUIP:
      if (!equip(scene, operand)) return false
      if (index === scene.group.length - 1 && scene.hero.beastKind !== 0) beastStrikes(scene)
      return true
    case delveOpcodes.DROP:
      return drop(scene, operand)
    case delveOpcodes.BUY:
      return buy(scene, scene.market, operand & ~WEAR, operand >= WEAR)
    case delveOpcodes.POTION:
      // Potions do not merge, so one that is not first was absorbed.
      return drink(scene, operand, index > 0)
    default:
      endRun(scene, 'SURRENDERED')
      return true
  }
}

export const delveRules: RunRules<DelveConfig, Adventurer> = {
  grammar: delveGrammar,
  isInstruction: isDelveInstruction,
  begin: (_, entropy) => begin(entropy),
  openGroup(hero, group, { config, entropy, emit }) {
    hero.groups++
    const scene = { seed: groupSeed(entropy, hero), hero, emit, group, market: config.market }
    return (instruction, index) => {
      if (!perform(scene, instruction, index)) endRun(scene, 'ILLEGAL')
    }
  },
  endMalformed: (hero, emit) => endRun({ hero, emit }, 'MALFORMED'),
  endOf: ({ end }) => end,
  score: ({ xp }) => xp,
  pack: (hero) => adventurerCodec.encode(hero),
  unpack: (word) => adventurerCodec.decode(word),
}
