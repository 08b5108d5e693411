import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { simulate } from './simulation/simulate.js'
import { startWorld } from './simulation/startWorld.js'

const seeds = (process.env.SIMULATION_SEEDS ?? '1,2').split(',')
const totals = {}
let world

beforeAll(async () => {
  world = await startWorld()
})
afterAll(async () => {
  await world.stop()
  console.log(`Survived in ${seeds.length} seeds: ${JSON.stringify(totals)}`)
})

describe('through faults, reorgs, cut connections and kill -9, the tables end as a clean sync’s', () => {
  it.each(seeds)('seed %s', async (seed) => {
    const counts = await simulate(world, seed)
    expect(counts.faults).toBeGreaterThan(0)
    for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count
  })
})
