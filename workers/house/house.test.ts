import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { alice, dealer, house, inPlay, other, seat, tableWith, token } from '../../test/dealer/tables.js'
import { createTestDatabase } from '../../test/support/database.js'
import { refuseOtherRole } from '../send/claimKey.js'
import { housePolicy } from './housePolicy.js'
import { createDraws, houseStep } from './houseStep.js'
import { judgeSeat, whyOverTables } from './judgeSeat.js'
import { createHouse } from './runHouse.js'

const BASE = 8453
const limits = { tokens: { [token]: { maxStake: 1000n, minStake: 1000n, maxTables: 1 } }, dealers: [dealer] }
const policy = housePolicy(limits, BASE)
const lastSeat = ({ state, ...change } = {}) => tableWith({ ...change, state: { seats: [seat(alice)], ...state } })

describe("the House's limits", () => {
  it('allow only the last seat, for 500 units', () => {
    expect(judgeSeat(policy, house, lastSeat())).toEqual({ stake: 1000n })
    for (const table of [
      tableWith(),
      lastSeat({ config: { seatCount: 3 } }),
      lastSeat({ state: { seats: [seat(house)] } }),
    ])
      expect(judgeSeat(policy, house, table)).toBeUndefined()
  })

  it.each([
    [{ state: { seats: [seat(alice, 1001n)] } }, /Not every stake is 500 units/],
    [{ config: { unit: 3n }, state: { seats: [seat(alice, 1500n)] } }, /over its maxStake/],
    [{ lobby: { token: other } }, /no limits for the token/],
    [{ config: { dealer: other } }, /not among its dealers/],
    [{ config: { turnSeconds: 59 } }, /under its minTurnSeconds/],
    [{ config: { dealerSeconds: 601 } }, /over its maxClockSeconds/],
    [{ lobby: { feeBps: 334 }, config: { dealerPay: 0n } }, /rake of up to 1002 bps/],
    [{ lobby: { feeBps: 200 }, config: { dealerPay: 100n } }, /rake of up to 1100 bps/],
    [{ config: { unit: 1n }, state: { seats: [seat(alice, 500n)] } }, /under its minStake/],
  ])('say why a table is left: %#', (change, reason) => {
    expect(judgeSeat(policy, house, lastSeat(change)).reason).toMatch(reason)
  })

  it('trust no dealer by default on a public chain, and count tables by token', () => {
    expect(judgeSeat(housePolicy({ tokens: limits.tokens }, BASE), house, lastSeat()).reason).toMatch(/its dealers/)
    expect(whyOverTables(policy, { token }, [{ token: other }])).toBeUndefined()
    expect(whyOverTables(policy, { token }, [{ token }])).toMatch(/maxTables of 1/)
  })
})

it('moves only in its own turn', () => {
  const stepAt = (stage, turn) => houseStep(house, inPlay({ stage, turn, seats: [seat(alice), seat(house)] }))?.kind
  expect([stepAt('TURN', 1), stepAt('BUST', 1), stepAt('DRAW', 1), stepAt('TURN', 0)]).toEqual([
    'MOVE',
    'MOVE',
    undefined,
    undefined,
  ])
})

it('draws alike on a retry, evenly, and otherwise with another key', () => {
  const drawsOf = (name) => {
    const draw = createDraws(devKey(name), { chainId: 1, hub: other })
    return Array.from({ length: 2000 }, (_, index) => draw(1n, { id: String(index) }))
  }
  const draws = drawsOf('house')
  expect(drawsOf('house')).toEqual(draws)
  expect(drawsOf('other')).not.toEqual(draws)
  for (let digit = 0; digit < 10; digit++)
    expect(Math.abs(draws.filter((one) => one === digit).length - 200)).toBeLessThan(50)
})

describe('with a database', () => {
  let database
  beforeAll(async () => {
    database = await createTestDatabase()
    const key = { address: other, role: 'DEALER', balance: 0n, nextNonce: 0, seenAt: new Date() }
    await database.db.insertInto('keeperKeys').values(key).execute()
  })
  afterAll(() => database?.stop())

  const houseOn = (chainId, given = {}, ownAddresses = []) => {
    const policy = housePolicy({ ...limits, dealers: [dealer, other], ...given }, chainId)
    return createHouse({ db: database.db, chainId, hub: other, key: devKey('house'), policy, ownAddresses })
  }

  it('never sits with a dealer of its own settings or database, but on a local chain', async () => {
    const recorded = lastSeat({ config: { dealer: other } })
    expect(await houseOn(BASE).judge(lastSeat())).toEqual({ stake: 1000n })
    expect((await houseOn(BASE, {}, [dealer]).judge(lastSeat())).reason).toMatch(/same operator/)
    expect((await houseOn(BASE).judge(recorded)).reason).toMatch(/same operator/)
    expect(await houseOn(31337).judge(recorded)).toEqual({ stake: 1000n })
  })

  it('keeps out of lobbies that invite only others, and with invitedOnly of open ones', async () => {
    const [open, invited] = [houseOn(BASE), houseOn(BASE, { invitedOnly: true })]
    const invitees = [
      { lobbyId: 2n, address: alice },
      { lobbyId: 3n, address: open.address },
    ]
    await database.db.insertInto('invitees').values(invitees).execute()
    const stakesOf = (agent) =>
      Promise.all([1n, 2n, 3n].map(async (id) => (await agent.judge(lastSeat({ lobby: { id } })))?.stake))
    expect(await stakesOf(open)).toEqual([1000n, undefined, 1000n])
    expect(await stakesOf(invited)).toEqual([undefined, undefined, 1000n])
  })

  it("refuses a dealer's key to the House and to a keeper", async () => {
    await refuseOtherRole(database.db, [other], 'DEALER')
    for (const role of ['HOUSE', 'KEEPER'])
      await expect(refuseOtherRole(database.db, [other], role)).rejects.toThrow(
        `${role}_PRIVATE_KEY has the key of ${other}, which a dealer`,
      )
  })
})
