import { expect, it } from 'vitest'
import { pushflip } from '../../engine/index.js'
import { conformance } from '../../testing/conformance.js'
import { pushflipParties } from '../conformance/pushflipParties.mjs'

const usual = { engine: pushflip, parties: pushflipParties, contract: '0x00', matches: 1 }
const run = (name, changes) =>
  conformance({ ...usual, ...changes })
    .find((check) => check.name.startsWith(name))
    .run()

it('cannot start a game that needs a dealer without one', async () => {
  await expect(run('opens, fills and starts', { parties: undefined })).rejects.toThrow('A stranger can never start it')
})

it('fails an engine that lists an entry which it refuses', async () => {
  const engine = {
    ...pushflip,
    legalEntries: (_, { seat }) => (seat === 0 ? [{ kind: 'X', stake: 0n, data: '0x' }] : []),
  }
  await expect(run('accepts its legal entries', { engine })).rejects.toThrow('and enter refuses it')
})

it("names the author's own mistakes", async () => {
  expect(() => conformance({ ...usual, parties: {} })).toThrow('parties.plays must be a function')
  const parties = { plays: () => [{ data: '0x' }] }
  await expect(run('is deterministic', { parties })).rejects.toThrow('parties.plays fails after call 1')
})
