import { getAddress, parseEther, zeroAddress } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { blsKey } from '../../chain/blsKey.js'
import { createDeployer } from '../../devnet/createDeployer.js'
import { deployContracts } from '../../devnet/deployContracts.js'
import { devKey } from '../../devnet/devKeys.js'
import { tournamentParts } from '../../devnet/tournamentsCode.js'
import { jackpot, rps } from '../../engine/index.js'
import { bonesConfig, log, startTestChain } from '../support/chain.js'
import { createTournaments } from '../support/tournaments.js'
import { createAdmin } from './createAdmin.js'

let chain, cup, admin, snapshot
beforeAll(async () => {
  chain = await startTestChain({ allGames: true })
  cup = createTournaments(chain)
})
afterAll(() => chain?.stop())
beforeEach(async () => {
  admin = createAdmin(chain)
  snapshot = await chain.client.snapshot()
})
afterEach(() => chain.client.revert({ id: snapshot }).finally(admin.close))

const asBob = { OWNER_PRIVATE_KEY: devKey('bob') }
const create = (flags, env) => admin.run('createTournament', { game: 'rps', size: 8, ...flags }, env)

describe('admin', () => {
  it('adds tournaments to a hub that has none, once, and through a multisig', async () => {
    const { rpc, chainId, owner } = chain
    const account = privateKeyToAccount(devKey('owner'))
    const deployer = createDeployer({ rpc, chainId, account, journal: {}, save() {}, log })
    const plan = { owner, randomnessKey: blsKey(chain.keeperKey).publicKey, tokens: [chain.token] }
    const { hub } = await deployContracts({ ...deployer, mayCall: async () => false }, plan)
    const older = createAdmin({ ...chain, hub })
    onTestFinished(older.close)
    const bones = { game: 'Bones', size: 2 }
    expect((await older.run('createTournament', bones)).wrong).toContain('potkeeper admin add-tournaments')
    expect((await older.run('show')).tournaments).toBeNull()

    const printed = await older.run('addTournaments', { calldata: true }, asBob)
    expect(printed).toMatchObject({ status: 'PRINTED', calls: [{ from: owner, to: hub }] })
    expect(await older.run('addTournaments', { calldata: true }, asBob)).toEqual(printed)
    await chain.transact(owner, printed.calls[0])
    expect(await older.run('addTournaments')).toMatchObject({ status: 'UNCHANGED', address: printed.address })
    expect((await older.run('show')).tournaments).toMatchObject({ address: printed.address, isCreationOpen: false })
    expect(await older.run('createTournament', bones)).toMatchObject({ status: 'SENT', tournamentId: '1' })
  })

  it('lists a delisted draw again, and deploys no second contract', async () => {
    await chain.writeHub(chain.owner, 'setGame', tournamentParts(chain.tournaments).draw, false, zeroAddress)
    expect((await create()).wrong).toContain('DrawNotListed')
    expect(await admin.run('addTournaments')).toMatchObject({ status: 'SENT', address: chain.tournaments })
    expect(await create()).toMatchObject({ status: 'SENT' })
  })

  it('passes over the tournaments that the indexer is told to ignore', async () => {
    expect((await admin.run('show')).tournaments).toMatchObject({ address: chain.tournaments })
    const env = { IGNORED_TOURNAMENTS: getAddress(chain.tournaments) }
    expect((await admin.run('show', {}, env)).tournaments).toBeNull()
  })

  it('opens and closes creation', async () => {
    await chain.equip(chain.players[1])
    expect((await create({}, asBob)).wrong).toContain("is not the hub's owner")
    expect(await admin.run('setCreationOpen', { isOpen: true })).toMatchObject({ status: 'SENT' })
    expect(await admin.run('setCreationOpen', { isOpen: true })).toMatchObject({ status: 'UNCHANGED' })
    expect(await create({}, asBob)).toMatchObject({ status: 'SENT', calls: [{ from: null }] })
    await admin.run('setCreationOpen', { isOpen: false })
    expect(await cup.read('isCreationOpen')).toBe(false)
  })

  it('creates a tournament from an offering, or from a raw config', async () => {
    const { timestamp } = await chain.client.getBlock()
    const flags = { game: ' RPS ', offering: 'Sudden-Death', fee: '2.5', stake: '1', prizes: [6000, 3000, 1000] }
    const terms = await cup.read('getTerms', BigInt((await create({ ...flags, closesIn: 7200 })).tournamentId))
    expect(terms).toMatchObject({ entryFee: parseEther('2.5'), matchStake: parseEther('1'), size: 8, minPlayers: 3 })
    expect(terms).toMatchObject({ closesAt: timestamp + 7200n, prizeBps: flags.prizes })
    expect(rps.offeringOf(rps.codecs.config.decode(terms.config))).toBe('sudden-death')

    const config = bonesConfig(77n, 30)
    expect(await create({ game: chain.games.bones, config })).toMatchObject({ tournamentId: '2', warnings: [] })
    expect(await cup.read('getTerms', 2n)).toMatchObject({ config, matchStake: 77n, entryFee: 0n })
    expect((await create({ game: 'delve', clock: 3600 })).warnings).toEqual([expect.stringContaining('--match-time')])
  })

  it('explains each wrong term, and sends nothing', async () => {
    const [before, { timestamp }] = await Promise.all([chain.client.getBlockNumber(), chain.client.getBlock()])
    const window = { opensAt: timestamp, closesAt: timestamp + 9000n, minimumStake: 1n, admin: chain.owner }
    for (const [flags, message] of [
      [{ size: 65 }, '--size must be from 2 to 64 (SizeOutOfRange)'],
      [{ minPlayers: 9 }, '--min-players must be from 2 to the size, 8'],
      [{ size: 2, prizes: [6000, 3000, 1000] }, '--prizes has 3 places'],
      [{ prizes: [4000, 6000] }, 'place 2 has nothing, or more'],
      [{ prizes: [6000, 3000] }, 'add up to 90%'],
      [{ fee: `1${'0'.repeat(57)}` }, 'AmountTooHigh'],
      [{ fee: `1${'0'.repeat(70)}` }, '--fee is more than any token'],
      [{ fee: `0.${'0'.repeat(18)}1` }, "more decimals than the token's 18"],
      [{ closesIn: 31 * 86_400 }, '--closes-in must'],
      [{ showUp: 1 }, '--show-up is 1 s'],
      [{ matchTime: 1 }, '--match-time is 1 s'],
      [{ token: chain.owner }, `token ${chain.owner} is not listed`],
      [{ game: chain.owner }, "give its matches' --config"],
      [{ game: chain.owner, config: '0x' }, `game ${chain.owner} is not listed`],
      [{ game: 'chess' }, 'one of bones, rps, jackpot, delve.'],
      [{ game: 'bones' }, `${chain.games.bones}, ${chain.games.bonesDrifted}`],
      [{ game: 'jackpot' }, 'jackpot offers none'],
      [{ game: 'jackpot', config: jackpot.codecs.config.encode(window) }, 'LobbiesAreKeyed'],
      [{ offering: 'blitz' }, 'first-to-two, first-to-three, sudden-death'],
      [{ config: '0x01' }, '--config is not one of rps'],
      [{ game: chain.games.bones, clock: 1 }, 'with TurnTooShort(1, 5)'],
      [{ game: chain.games.bones, clock: 100_000 }, 'has no config for that --clock'],
      [{ game: chain.games.bones, config: bonesConfig(7n, 60), stake: '0' }, 'with WrongStake(0, 7)'],
    ]) {
      const result = await create(flags)
      expect(result.wrong, JSON.stringify(result)).toContain(message)
    }
    expect(await chain.client.getBlockNumber()).toBe(before)
  })
})
