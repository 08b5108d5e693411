import { expect, it } from 'vitest'
import { delveEndings, delveOpcodes } from '../../engine/index.js'
import { compareRuns } from './compareRuns.js'
import { markets } from './generateRun.js'

it('agrees with the contract after every instruction, through every opcode, refusal and ending', async () => {
  const { tally, disagreements } = await compareRuns({ seed: 1, runs: 300 })
  const seen = (counts) => Object.keys(counts).sort()

  expect(disagreements).toEqual([])
  expect(seen(tally.opcodes)).toEqual(seen(delveOpcodes))
  expect(seen(tally.illegal)).toEqual(['BUY', 'DROP', 'EQUIP', 'POTION', 'UPGRADE'])
  expect(seen(tally.endings)).toEqual(['ALIVE', ...delveEndings].sort())
  expect(seen(tally.markets)).toEqual(seen(markets))
  expect(seen(tally.events)).toEqual(expect.arrayContaining(['HOLD', 'FLIGHT', 'FIND_ITEM', 'LEVEL_UP']))
})
