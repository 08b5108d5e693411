import { readdirSync, readFileSync } from 'node:fs'
import { toFunctionSelector, toFunctionSignature, zeroHash } from 'viem'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { coordinatorAbi } from '../../cli/commands/admin/subscription.js'
import { vrfRandomnessAbi } from '../../engine/index.js'
import { createAdmin } from '../admin/createAdmin.js'
import { keyHash, subscribe } from '../admin/subscribe.js'
import { startTestChain } from '../support/chain.js'

let chain, admin
beforeAll(async () => {
  chain = await startTestChain()
  admin = createAdmin(chain)
})
afterAll(() => chain?.stop().finally(admin.close))

function flagsFor({ coordinator, subscription }) {
  const minPot = [{ token: chain.token, amount: 2000n }]
  return { coordinator, subscription, keyHash, confirmations: 3, callbackGas: 500_000, minPot }
}
const present = async () => (await chain.readHub('randomnessProvider')).toLowerCase()

describe('admin deploy-vrf', () => {
  it('refuses terms on which nothing would be answered, before it deploys', async () => {
    const good = flagsFor({ coordinator: await chain.deployMock('StrictCoordinator'), subscription: 1n })
    const { coordinator: mock } = await subscribe(chain, chain.owner)
    const before = await chain.client.getBlockNumber()
    for (const [wrong, message] of [
      [{ coordinator: chain.owner }, 'has no code on chain 31337'],
      [{ coordinator: mock }, 'has no subscription 1'],
      [{ keyHash: zeroHash }, 'has no gas lane with that key hash'],
      [{ confirmations: 2 }, 'needs at least 3 confirmations'],
      [{ callbackGas: 2_500_001 }, 'gives a callback at most 2500000 gas'],
      [{ minPot: [...good.minPot, ...good.minPot] }, 'twice'],
      [{ minPot: [{ token: chain.hub, amount: 1n }] }, 'is no ERC-20 token'],
    ]) {
      expect(await admin.run('deployVrf', { ...good, ...wrong })).toEqual({ wrong: expect.stringContaining(message) })
    }
    expect(await chain.client.getBlockNumber()).toBe(before)
  })

  it("sets no provider until the subscription's owner has added it, and then resumes", async () => {
    const vrf = await subscribe(chain, chain.players[0])
    const { wrong } = await admin.run('deployVrf', flagsFor(vrf))
    const [, address] = /^The provider (\w+) is no consumer of its subscription/.exec(wrong)
    expect(await present()).toBe(chain.provider)

    await vrf.write('addConsumer', vrf.subscription, address)
    expect(await admin.run('deployVrf', flagsFor(vrf))).toMatchObject({ status: 'SENT', address, warnings: [] })
    expect(await admin.run('deployVrf', flagsFor(vrf))).toMatchObject({ status: 'UNCHANGED', address })
    const subscription = { owner: chain.players[0], balance: `${10n ** 21n}`, consumers: [address] }
    expect((await admin.run('show')).provider).toMatchObject({ address, kind: 'VRF', keyHash, subscription })
  })

  it('prints both calls for a multisig, and warns of an empty subscription and of free lobbies', async () => {
    const flags = { ...flagsFor(await subscribe(chain, chain.players[1])), native: true, minPot: undefined }
    const { address, calls, warnings } = await admin.run('deployVrf', { ...flags, calldata: true })
    expect(warnings).toEqual([expect.stringContaining('can drain'), expect.stringContaining('has no native coin')])
    expect(calls.map(({ from }) => from)).toEqual([chain.players[1], chain.owner])
    for (const call of calls) await chain.transact(call.from, call)
    const provider = { address, paysNative: true, subscription: { balance: '0', consumers: [address] } }
    expect((await admin.run('show')).provider).toMatchObject(provider)

    const listed = await admin.run('setToken', { address: await chain.deployMock('BlacklistToken'), allowed: true })
    expect(listed.warnings).toEqual([expect.stringContaining('has no least pot')])
  })
})

describe("our own declarations of Chainlink's interface", () => {
  const abiOf = (name) => JSON.parse(readFileSync(`node_modules/@chainlink/contracts/abi/v0.8/${name}.json`, 'utf8'))
  const signatureOf = (item) => toFunctionSignature({ ...item, type: 'function' })
  const typesOf = ({ outputs = [] }) => outputs.map(({ type }) => type)
  const onChain = JSON.parse(readFileSync('.cache/forge/out/IVrfCoordinator.sol/IVrfCoordinator.json', 'utf8')).abi

  it.each([...coordinatorAbi, ...onChain])('match the real coordinator in $name', (ours) => {
    const theirs = abiOf('VRFCoordinatorV2_5').find(({ name }) => name === ours.name)
    expect(signatureOf(ours)).toBe(signatureOf(theirs))
    expect(typesOf(ours)).toEqual(typesOf(theirs).slice(0, typesOf(ours).length))
  })

  it.each(['rawFulfillRandomWords', 'setCoordinator'])('take its call of %s', (called) => {
    const selectorIn = (abi) => toFunctionSelector(abi.find(({ name }) => name === called))
    expect(selectorIn(vrfRandomnessAbi)).toBe(selectorIn(abiOf('VRFConsumerBaseV2Plus')))
  })

  it('leave the shipped contracts free of its package', () => {
    const files = readdirSync('contracts/src', { recursive: true }).filter((file) => file.endsWith('.sol'))
    expect(files).toContain('randomness/VrfRandomness.sol')
    expect(files.filter((file) => readFileSync(`contracts/src/${file}`, 'utf8').includes('@chainlink'))).toEqual([])
  })
})
