import { afterAll, beforeAll, expect, it } from 'vitest'
import { bones, delve, jackpot, pushflip, replayGoldenMatch, rps } from '../../engine/index.js'
import { createRandom } from '../../testing/play/createRandom.js'
import { endingOf, playMatch } from '../../testing/play/playMatch.js'
import { drawTable, offeredVariants } from '../../testing/play/tables.js'
import { playThroughHub } from '../conformance/playThroughHub.js'
import { startHubChain } from '../conformance/startHubChain.js'

let chain
beforeAll(async () => {
  chain = await startHubChain()
})
afterAll(() => chain?.stop())

const engines = { bones, rps, jackpot, delve, pushflip }

it.each([
  ['bones', 'draw', 'split unevenly after move'],
  ['bones', 'FORFEIT', 'won after FORFEIT'],
  ['bones', 'RESIGN', 'won after RESIGN'],
  ['bones', "opener's cancel", 'cancelled by the opener before the start'],
  ['bones', 'cancel in play', 'cancelled by a stranger after the start'],
  ['rps', 'stall', 'won after move'],
  ['rps', 'ADVANCE', 'split unevenly after ADVANCE'],
  ['rps', "stranger's cancel", 'cancelled by a stranger before the start'],
  ['jackpot', 'play', 'won after randomness'],
  ['jackpot', 'cancel in play', 'cancelled by a stranger after the start'],
  ['delve', 'stall', 'won after move'],
  ['delve', 'ADVANCE', 'won after ADVANCE'],
  ['pushflip', 'play', 'split unevenly after move'],
  ['pushflip', 'FORFEIT', 'split unevenly after FORFEIT'],
])('mines a match of %s (%s) to the same lobbies, folds and digests, and empties it', async (rulesId, aim, ending) => {
  const engine = engines[rulesId]
  const random = createRandom(`${rulesId}/${aim}`)
  const table = drawTable(await chain.venueFor(engine), random.pick(offeredVariants(engine)), random, true)
  let match = playMatch(table, aim, random)
  // A transcript game's luck and PushFlip's decks also come from the lobby's id, which depends on the tests that ran before.
  for (let tries = 0; (engine.transcript || table.parties) && endingOf(match) !== ending && tries < 100; tries++)
    match = playMatch(table, aim, random)
  expect(endingOf(match)).toBe(ending)

  const entries = await playThroughHub(chain, match)
  expect(replayGoldenMatch({ chainId: chain.chainId, hub: chain.hub, rules: null, gaps: [], entries }, engine)).toEqual(
    [],
  )
})
