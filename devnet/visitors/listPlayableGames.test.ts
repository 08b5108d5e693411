import { expect, it } from 'vitest'
import { bones, builtInEngines, reject, rps } from '../../engine/index.js'
import { listPlayableGames } from './listPlayableGames.js'

const deployed = (...names) => Object.fromEntries(names.map((name, index) => [name, `0x${String(index).repeat(40)}`]))
const offeringsOf = (engine) =>
  listPlayableGames({ engines: [], games: [{ name: 'mine', engine, contract: 'Mine.sol' }] }, deployed('mine'))[0]
    ?.offerings
const withOffering = (changes) => ({
  ...bones,
  descriptor: { ...bones.descriptor, offerings: [{ ...bones.descriptor.offerings[0], ...changes }] },
})

it('gives every built-in offering a clock that a person can meet, and that the keeper soon runs out', () => {
  const all = deployed('bones', 'bonesDrifted', 'rps', 'jackpot', 'delve', 'pushflip')
  const defaults = listPlayableGames({ engines: builtInEngines, games: [] }, all).flatMap(({ id, offerings }) =>
    offerings.map(({ offering, clocks }) => `${id} ${offering.id} ${clocks[0]}`),
  )
  expect(defaults).toEqual([
    'bones live 20',
    'bones leisurely 20',
    'rps first-to-two 60',
    'rps first-to-three 60',
    'rps sudden-death 60',
    'jackpot flash 60',
    'jackpot grand 20',
    'delve dash 20',
    'delve expedition 30',
    'pushflip live 30',
    'pushflip leisurely 30',
  ])
})

it("takes a config's engine for its contract, and leaves out a contract that has none", () => {
  const games = [
    { name: 'delve', engine: rps, contract: 'Mine.sol' },
    { name: 'sketch', contract: 'Sketch.sol' },
  ]
  const playable = listPlayableGames({ engines: builtInEngines, games }, deployed('delve', 'sketch'))
  expect(playable.map(({ id, engine }) => [id, engine])).toEqual([['delve', rps]])
})

it.each([
  ['refuses', () => reject('Too short.')],
  ['throws at', () => JSON.parse('{')],
])("keeps to the offering's clocks if the engine %s another", (_, open) => {
  expect(offeringsOf({ ...withOffering({ clocks: [5, 7200, 3600] }), open })[0].clocks).toEqual([3600, 5])
})

it('prefers a match with an opponent, and offers none that is too large to fill', () => {
  expect(offeringsOf(withOffering({ seatCounts: [9, 4, 1, 3] }))[0].seatCounts).toEqual([3, 4, 1])
  expect(offeringsOf(withOffering({ seatCounts: [100] }))).toBeUndefined()
})
