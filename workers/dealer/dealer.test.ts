import { describe, expect, it } from 'vitest'
import { hashSeed } from '../../circuits/shuffle.js'
import { devKey } from '../../devnet/devKeys.js'
import { pushflip } from '../../engine/index.js'
import { alice, dealer, game, inPlay, other, seat, tableWith, token } from '../../test/dealer/tables.js'
import { createSeeds } from './createSeeds.js'
import { dealerPolicy } from './dealerPolicy.js'
import { dealerStep } from './dealerStep.js'
import { judgeTable, whyOverOpenBonds } from './judgeTable.js'

const BASE = 8453
const policy = dealerPolicy(
  { tokens: { [token]: { maxBond: 2000n, maxOpenBonds: 5000n, minPay: 5n } }, games: [game] },
  BASE,
)

describe("a dealer's limits", () => {
  it('allow the least bond at a table that is just within each', () => {
    const table = tableWith({ config: { dealerSeconds: 176, turnSeconds: 600 } })
    expect(judgeTable(policy, dealer, table)).toEqual({ stake: 2000n })
  })

  it("allow by default the dealer's clock that the engine configures", () => {
    const choice = { stake: 1000n, seatCount: 2, clockSeconds: 30, opener: alice, dealer }
    const { dealerSeconds } = pushflip.configure(choice)
    expect(judgeTable(policy, dealer, tableWith({ config: { dealerSeconds } }))).toEqual({ stake: 2000n })
  })

  it.each([
    [{ lobby: { token: other } }, /no limits for the token/],
    [{ state: { seats: [seat(alice), seat(other, 1001n)] } }, /2001 is over its maxBond of 2000/],
    [{ config: { dealerPay: 4n } }, /under its minPay of 5/],
    [{ config: { dealerSeconds: 175 } }, /under its minDealerSeconds of 176/],
    [{ config: { turnSeconds: 601 } }, /over its maxTurnSeconds/],
    [{ game: other }, /not among its games/],
  ])('say why a table is left: %#', (change, reason) => {
    expect(judgeTable(policy, dealer, tableWith(change)).reason).toMatch(reason)
  })

  it.each([
    { config: { dealer: other } },
    { config: { seatCount: 3 } },
    { state: { bond: 2000n } },
    { lobby: { phase: 'CANCELLED' } },
  ])('have nothing to say of a table that does not wait for its bond: %#', (change) => {
    expect(judgeTable(policy, dealer, tableWith(change))).toBeUndefined()
  })

  it('serve no token by default, but on a local chain', () => {
    expect(judgeTable(dealerPolicy({}, BASE), dealer, tableWith()).reason).toMatch(/no limits/)
    expect(judgeTable(dealerPolicy({}, 31337), dealer, tableWith())).toEqual({ stake: 2000n })
  })

  it('sum the open bonds of each token apart', () => {
    const open = [token, other].map((token) => ({ token, stake: 3000n }))
    expect(whyOverOpenBonds(policy, { token, stake: 2000n }, open)).toBeUndefined()
    expect(whyOverOpenBonds(policy, { token, stake: 2001n }, open)).toMatch(/maxOpenBonds of 5000/)
  })

  it('may not accept a clock that is too short to confirm and prove', () => {
    expect(() => dealerPolicy({ minDealerSeconds: 175 }, BASE)).toThrow(/is 175, but the dealer may need 176 s/)
    expect(dealerPolicy({ minDealerSeconds: 106, maxTables: 1 }, BASE).minDealerSeconds).toBe(106)
  })
})

describe("a dealer's step", () => {
  it('follows the stage, once it has bonded', () => {
    const kindAt = (state) => dealerStep(dealer, { head: inPlay(state) })?.kind
    const stages = ['SEATING', 'SEED', 'ENTROPY', 'DECK', 'TURN', 'BUST']
    expect(stages.map((stage) => kindAt({ stage }))).toEqual(['START', 'SEED', undefined, 'DECK', undefined, undefined])
    expect(dealerStep(dealer, { head: tableWith() })).toBeUndefined()
    expect(dealerStep(other, { head: inPlay({ stage: 'SEED' }) })).toBeUndefined()
  })

  it('is another proof for another entropy', () => {
    const [one, two] = [1n, 2n].map((entropy) => dealerStep(dealer, { head: inPlay({ stage: 'DECK', entropy }) }))
    expect(one.id).not.toBe(two.id)
  })

  it.each(['DRAW', 'SCRY'])('reveals in %s only a card that is owed at the head and at the depth', (stage) => {
    const owed = inPlay({ stage })
    expect(dealerStep(dealer, { head: owed, deep: owed }).kind).toBe('REVEAL')
    const changes = [{ stage: 'TURN' }, { link: 1n }, { entropy: 1n }, { seedHash: 1n }, { deal: 2 }]
    for (const unlike of [undefined, ...changes.map((change) => inPlay({ stage, ...change }))]) {
      expect(dealerStep(dealer, { head: owed, deep: unlike })).toBeUndefined()
      expect(dealerStep(dealer, { head: unlike, deep: owed })).toBeUndefined()
    }
  })
})

describe("a dealer's seeds", () => {
  const [key, place, deal] = [devKey('dealer'), { chainId: 1, hub: other }, { lobbyId: 3n, deal: 2 }]
  const seeds = createSeeds(key, place)

  it('differ each time for the same deal, and are found again from the salt alone', () => {
    const [first, second] = [seeds.fresh(deal), seeds.fresh(deal)]
    expect(first.seedHash).not.toBe(second.seedHash)
    expect(hashSeed(createSeeds(key, place).recover(deal, first))).toBe(first.seedHash)
  })

  it('are found when a reorg has put one in another deal of its lobby', () => {
    const commitment = seeds.fresh(deal)
    expect(seeds.recover({ ...deal, deal: 1 }, commitment)).toBe(seeds.recover(deal, commitment))
  })

  it('are not found with another key, chain, hub or lobby', () => {
    const commitment = seeds.fresh(deal)
    const strangers = [
      createSeeds(devKey('house'), place),
      createSeeds(key, { ...place, chainId: 2 }),
      createSeeds(key, { ...place, hub: game }),
    ]
    for (const stranger of strangers)
      expect(() => stranger.recover(deal, commitment)).toThrow(/not made by this dealer/)
    expect(() => seeds.recover({ ...deal, lobbyId: 4n }, commitment)).toThrow(/not made by this dealer/)
  })
})
