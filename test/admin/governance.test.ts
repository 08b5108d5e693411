import { zeroAddress } from 'viem'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { startRpcProxy } from '../faults/startRpcProxy.js'
import { mockArtifact, startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { scriptedStep } from '../support/traffic.js'
import { createAdmin } from './createAdmin.js'

let chain, admin, snapshot, alice, bob, carol
beforeAll(async () => {
  chain = await startTestChain()
  ;[alice, bob, carol] = chain.players
})
afterAll(() => chain?.stop())
beforeEach(async () => {
  admin = createAdmin(chain)
  snapshot = await chain.client.snapshot()
})
afterEach(() => chain.client.revert({ id: snapshot }).finally(admin.close))

const as = (name) => ({ OWNER_PRIVATE_KEY: devKey(name) })
const noKey = { OWNER_PRIVATE_KEY: '' }
const height = () => chain.client.getBlockNumber()

/** Makes a change, and then finds that there is nothing left to do. */
async function change(...args) {
  const first = await admin.run(...args)
  expect(first).toMatchObject({ status: 'SENT' })
  const before = await height()
  expect(await admin.run(...args)).toMatchObject({ status: 'UNCHANGED', calls: [] })
  expect(await height()).toBe(before)
  return first
}

/** A resolved lobby whose fee is 400, of which its developer, Carol, earns 100 and the owner the rest. */
async function earnFees(stakeToken) {
  const game = await chain.deployMock('ScriptedGame')
  await chain.writeHub(chain.owner, 'setGame', game, true, carol)
  const id = await chain.open(alice, { game, stakeToken })
  await chain.writeHub(alice, 'enterLobby', id, 20_000n, '0x')
  await chain.writeHub(alice, 'startLobby', id, scriptedStep('RESOLVED', { recipients: [alice] }))
  return game
}

describe('admin', () => {
  it('changes all that an owner decides, once, and shows it through a provider that limits ranges', async () => {
    const { bones, bonesDrifted } = chain.games
    const token = await chain.deployMock('BlacklistToken')
    await change('setGame', { address: bones, allowed: true, developer: carol })
    await change('setGame', { address: bones, allowed: false })
    await change('setToken', { address: token, allowed: true })
    await change('setToken', { address: chain.token, allowed: false })
    await change('setOperator', { address: bob, allowed: true })
    await change('setOperator', { address: bob, allowed: false })
    await change('setOperator', { address: bob, allowed: true })
    await change('setFee', { rate: 0 })
    await change('setShares', { developer: 0, operator: 4000 })
    await change('setRecipients', { reserve: alice, team: bob })
    await change('offerOwnership', { address: alice })

    const proxy = await startRpcProxy(chain.rpcUrl)
    onTestFinished(() => proxy.stop())
    proxy.fault = ({ method, params: [filter] }) =>
      method === 'eth_getLogs' && filter.toBlock - filter.fromBlock > 5
        ? { error: { code: -32600, message: 'up to 5 blocks' } }
        : undefined
    expect(await admin.run('show', {}, { ...noKey, RPC_URL: proxy.url })).toMatchObject({
      owner: chain.owner,
      pendingOwner: alice,
      provider: { address: chain.provider, kind: 'BLS' },
      feeBps: 0,
      shares: { developer: 0, reserve: 2500, operator: 4000, team: 3500 },
      recipients: { reserve: alice, operator: chain.owner, team: bob },
      games: [
        { address: bones, allowed: false, developer: carol, rulesId: 'bones' },
        { address: bonesDrifted, allowed: true, developer: null },
        { allowed: true, rulesId: 'tournament-draw' },
      ],
      tokens: [
        { address: chain.token, allowed: false, decimals: 18 },
        { address: token, allowed: true },
      ],
      operators: [{ address: bob, allowed: true }],
    })
  })

  it('explains each refusal, and sends nothing', async () => {
    const before = await height()
    const noCode = { address: alice, allowed: true }
    for (const [args, message] of [
      [['setFee', { rate: 300 }, as('bob')], `${bob} is not the hub's owner, which is ${chain.owner}.`],
      [['addGame', { game: 'rps' }, as('bob')], "is not the hub's owner"],
      [['setFee', { rate: 300 }, noKey], 'OWNER_PRIVATE_KEY is not set'],
      [['addGame', { game: 'rps', calldata: true }, noKey], 'A deployment needs a key'],
      [['setFee', { rate: 1001, calldata: true }, noKey], 'too high, as the most is 10% (1000 bps)'],
      [['setShares', { reserve: 5001 }], 'add up to 100.01% (10001 bps)'],
      [['setShares', {}], 'Give at least one of --developer, --reserve, --operator.'],
      [['setGame', noCode], `${alice} has no code on chain 31337`],
      [['setToken', noCode], `${alice} has no code on chain 31337`],
      [['setProvider', noCode], `${alice} has no code on chain 31337`],
      [['setToken', { address: chain.games.bones, allowed: true }], 'is no ERC-20 token'],
      [['withdrawFees', { token: alice }], 'is no ERC-20 token'],
      [['setRecipients', { team: chain.hub }], 'is the hub itself'],
      [['acceptOwnership', {}, as('bob')], 'The hub is offered to nobody'],
      [['addGame', { game: 'chess' }], 'There is no game "chess". Give one of bones, rps, jackpot'],
      [['addGame', { game: chain.games.bones }], 'is listed with `admin list-game`'],
      [['show', {}, { HUB_ADDRESS: chain.token }], 'is a contract, but no Potkeeper hub'],
    ]) {
      expect(await admin.run(...args)).toEqual({ wrong: expect.stringContaining(message) })
    }
    await chain.client.setBalance({ address: chain.owner, value: 0n })
    expect((await admin.run('setFee', { rate: 300 })).wrong).toMatch(/^The account \w+ cannot pay for the call to set/)
    expect(await height()).toBe(before)
  })

  it('warns of a game or a provider that does not look like one', async () => {
    const address = chain.token
    expect((await admin.run('setGame', { address, allowed: true })).warnings[0]).toContain("game's hooks")
    expect((await admin.run('setProvider', { address })).warnings[0]).toContain("none of Potkeeper's providers")
  })

  it('hands the hub over in two steps', async () => {
    await change('offerOwnership', { address: bob })
    await change('offerOwnership', {})
    await change('offerOwnership', { address: alice })
    expect((await admin.run('acceptOwnership', {}, as('bob'))).wrong).toContain(`offered to, which is ${alice}`)
    expect((await admin.run('setFee', { rate: 1 }, as('alice'))).wrong).toContain('accept-ownership` first')
    await change('acceptOwnership', {}, as('alice'))
    await change('setFee', { rate: 1 }, { ...noKey, DEPLOYER_PRIVATE_KEY: devKey('alice') })
  })

  it("withdraws a party's fees with any key, and sends them elsewhere with the party's alone", async () => {
    const token = await chain.deployMock('BlacklistToken')
    await chain.writeHub(chain.owner, 'setToken', token, true)
    await chain.equip(alice, token)
    const game = await earnFees(token)
    await change('setGame', { address: game, allowed: true, developer: zeroAddress })
    expect((await admin.run('show')).tokens[1].fees).toEqual([
      { party: chain.owner, amount: '300' },
      { party: carol, amount: '100' },
    ])
    await change('withdrawFees', { token, party: chain.owner }, as('bob'))
    expect(await chain.balanceOf(chain.owner, token)).toBe(300n)

    await chain.write(alice, token, mockArtifact('BlacklistToken').abi, 'setBlacklisted', [carol, true])
    expect((await admin.run('withdrawFees', { token }, as('carol'))).failed).toMatch(/^The chain refuses to send/)
    expect((await admin.run('withdrawFees', { token, party: carol, to: bob })).wrong).toContain('is not the party')
    await change('withdrawFees', { token, to: bob }, as('carol'))
    expect(await chain.balanceOf(bob, token)).toBe(100n)
  })

  it('adds a game once, whatever its letter case, and a copy when asked', async () => {
    const added = await change('addGame', { game: ' RPS ', developer: carol })
    expect(added.warnings).toEqual([])
    expect(await admin.run('addGame', { game: 'bones' })).toMatchObject({ status: 'UNCHANGED' })
    const copy = await admin.run('addGame', { game: 'rps', copy: true })
    expect((await admin.run('show')).games.slice(3)).toMatchObject([
      { address: added.address, allowed: true, developer: carol, rulesId: 'rps' },
      { address: copy.address, allowed: true, developer: null, rulesId: 'rps' },
    ])
  })

  it("deploys a game with anyone's key, once, for a multisig to list", async () => {
    const args = ['addGame', { game: '.cache/forge/out/Jackpot.sol/Jackpot.json', calldata: true }, as('bob')]
    const printed = await admin.run(...args)
    expect(printed).toMatchObject({ status: 'PRINTED', calls: [{ from: chain.owner, transactionHash: null }] })
    expect(await admin.run(...args)).toEqual(printed)
    const { events } = await chain.transact(chain.owner, printed.calls[0])
    expect(events).toMatchObject([{ name: 'GameSet', game: printed.address, allowed: true }])
    expect(await admin.run(...args)).toMatchObject({ status: 'UNCHANGED', address: printed.address })
  })

  it('replaces the BLS provider only for another key, and refuses that of another hub', async () => {
    const same = await admin.run('deployBls', {}, { KEEPER_PRIVATE_KEY: chain.keeperKey })
    expect(same).toMatchObject({ status: 'UNCHANGED', address: chain.provider })
    const { address } = await change('deployBls', {}, { RANDOMNESS_KEY: devKey('dice') })
    expect((await chain.readHub('randomnessProvider')).toLowerCase()).toBe(address)
    const other = await chain.deploy()
    expect((await admin.run('setProvider', { address: other.provider })).wrong).toContain(`another hub, ${other.hub}`)
  })

  it('prints a call that works, with no key, from the command line', async () => {
    const cli = createCli({ RPC_URL: chain.rpcUrl, HUB_ADDRESS: chain.hub })
    onTestFinished(cli.close)
    const { code, stdout } = await cli.run(['admin', 'set-fee', '2.5%', '--calldata'])
    const [to, data] = ['to', 'data'].map((label) => new RegExp(`^  ${label} +(0x\\w+)$`, 'm').exec(stdout)[1])
    await chain.transact(chain.owner, { to, data })
    expect([code, await chain.readHub('feeBps')]).toEqual([0, 250])
    expect(await cli.run(['admin', 'set-fee', '11%', '--calldata'])).toMatchObject({ code: 2, stdout: '' })
  })
})
