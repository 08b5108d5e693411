// Searches for the transcript that is dearest to settle, a round at a time, choosing both the packets and their luck.
// The engine screens the candidates by how much happens in them, and the contract measures the busiest.
import { writeFileSync } from 'node:fs'
import { delve } from '../../engine/games/delve/delve.js'
import { actionEntropy, foldWord, transcriptRoot } from '../../engine/transcript/hashes.js'
import { runPacket } from '../../engine/transcript/runTranscript.js'
import { ATTACK, createChance, EXPLORE, fullStock, packetOf, times, UPGRADE } from './inputs.js'
import { startHarness, worstSeat } from './startHarness.js'

const [CANDIDATES, MEASURED] = [4000, 12]
/** What a state is worth in gas: later blows are paid for with health, and a beast too strong to fight ends them. */
const prospects = ({ health, beastHealth }) => 2000 * (Math.min(health, 120) - beastHealth)
const rules = delve.transcript
const config = delve.codecs.config.decode(fullStock)
const { bytes } = createChance('worst')

/** Long fights and long walks, with vitality to survive them. */
function candidate(hero) {
  const slots = []
  const room = Math.min(hero.statPoints, 31 - hero.vitality)
  if (room > 0) slots.push(...times(Math.min(room, 2), () => [UPGRADE, 2]))
  const noise = bytes()
  const attacks = 3 + (Number.parseInt(noise[40], 16) % 8)
  while (slots.length < 15)
    slots.push(Number.parseInt(noise[2 + slots.length], 16) < attacks ? [ATTACK, 24] : [EXPLORE, 4])
  return packetOf(slots)
}

function attempt(hero, before) {
  const [packet, randomness] = [candidate(hero), bytes()]
  const fold = foldWord(foldWord(before, packet), randomness)
  const run = { ...hero, equipment: [...hero.equipment], bag: [...hero.bag] }
  let events = 0
  runPacket(rules, run, { config, entropy: actionEntropy(fold), emit: () => events++, packet, index: 0 })
  return { packet, randomness, fold, run, promise: 1500 * events + prospects(run) }
}

const { ask, stop } = await startHarness()
try {
  const words = [bytes()]
  let fold = foldWord(transcriptRoot(worstSeat), words[0])
  let hero = rules.begin(config, actionEntropy(fold))
  for (let round = 1; round <= 32; round++) {
    const survivors = times(CANDIDATES, () => attempt(hero, fold)).filter(({ run }) => rules.endOf(run) === null)
    const busiest = survivors.sort((a, b) => b.promise - a.promise).slice(0, MEASURED)
    if (busiest.length === 0) throw new Error(`No candidate survives round ${round}.`)
    for (const one of busiest)
      one.gas = Number(await ask('measure', fullStock, rules.pack(hero), one.packet, one.fold, 1))
    const worth = ({ gas, run }) => gas + prospects(run)
    const [best] = busiest.sort((a, b) => worth(b) - worth(a))
    words.push(best.packet, best.randomness)
    ;({ fold, run: hero } = best)
    console.log(`Round ${round}: ${best.gas} gas, with ${hero.health} health left`)
  }
  writeFileSync('test/vectors/generated/worstTranscript.json', `${JSON.stringify(words, null, 2)}\n`)
} finally {
  await stop()
}
