import { writeFileSync } from 'node:fs'
import { decodeFunctionData, getAddress, zeroAddress } from 'viem'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { pvpHubAbi, tournamentsAbi } from '../../engine/index.js'
import { bonesConfig, startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { scriptedStep } from '../support/traffic.js'

let chain, cli
beforeAll(async () => {
  chain = await startTestChain()
  cli = createCli({ RPC_URL: chain.rpcUrl, HUB_ADDRESS: chain.hub })
})
afterAll(() => cli.close().finally(chain.stop))

it('turns each command line into the call that it names', async () => {
  const [alice, bob, owner, token] = [...chain.players.slice(0, 2), chain.owner, chain.token].map((one) =>
    getAddress(one),
  )
  const game = getAddress(await chain.deployMock('ScriptedGame'))
  await chain.writeHub(owner, 'setGame', game, true, alice)
  await chain.writeHub(owner, 'setOperator', alice, true)
  await chain.writeHub(owner, 'transferOwnership', alice)
  const id = await chain.open(alice, { game })
  await chain.writeHub(alice, 'enterLobby', id, 20_000n, '0x')
  await chain.writeHub(alice, 'startLobby', id, scriptedStep('RESOLVED', { recipients: [alice] }))

  for (const [line, functionName, args] of [
    [`list-game ${game} --developer ${zeroAddress}`, 'setGame', [game, true, zeroAddress]],
    [`delist-game ${game}`, 'setGame', [game, false, alice]],
    [`delist-token ${token.toUpperCase()}`, 'setToken', [token, false]],
    [`delist-operator ${alice}`, 'setOperator', [alice, false]],
    ['set-shares --developer 10% --reserve 0 --operator 300', 'setFeeSplit', [1000, 0, 300]],
    [`set-recipients --operator ${alice} --team ${bob}`, 'setFeeRecipients', [owner, alice, bob]],
    [`withdraw-fees ${token} --party ${alice} --to ${bob}`, 'withdrawFeesTo', [token, bob]],
    [`set-provider ${game}`, 'setRandomnessProvider', [game]],
    [`offer-ownership ${bob}`, 'transferOwnership', [bob]],
    ['withdraw-offer', 'transferOwnership', [zeroAddress]],
  ]) {
    const { code, stdout, stderr } = await cli.run(['admin', ...line.split(' '), '--calldata', '--json'])
    expect(code, stderr).toBe(0)
    const [{ data }] = JSON.parse(stdout).calls
    expect(decodeFunctionData({ abi: pvpHubAbi, data }), line).toEqual({ functionName, args })
  }
})

it('creates a tournament from what a person types', async () => {
  const line = `create-tournament ${chain.games.bones} --size 16 --fee 2.5 --prizes 60,30,10 --show-up 5m --match-time 2h --clock 30s`
  const { stdout, stderr } = await cli.run(['admin', ...line.split(' ')], { OWNER_PRIVATE_KEY: devKey('owner') })
  expect(stdout, stderr).toMatch(
    /^Done: a tournament for up to 16 players at 2.5 POT each is open until \S+, with id 1\.\n$/,
  )
  const view = { address: chain.tournaments, abi: tournamentsAbi, functionName: 'getTerms', args: [1n] }
  expect(await chain.client.readContract(view)).toMatchObject({
    prizeBps: [6000, 3000, 1000],
    showUpSeconds: 300,
    matchSeconds: 7200,
    config: bonesConfig(0n, 30),
  })
})

it("compiles, deploys and lists a .sol file with the key in the owner's file, and never shows that key", async () => {
  writeFileSync(cli.path('Sketch.sol'), 'contract Sketch { fallback() external { revert("soon"); } }')
  writeFileSync(cli.path('owner.key'), `${devKey('owner')}\r\n`)
  const env = { OWNER_PRIVATE_KEY_FILE: 'owner.key', DEPLOYER_PRIVATE_KEY: devKey('bob'), LOG_LEVEL: 'trace' }
  const { stdout, stderr } = await cli.run(['admin', 'add-game', 'Sketch.sol', '--data-dir', 'elsewhere'], env)
  const [, game] = /^Done: game (\w+) is listed\.\n$/.exec(stdout)
  expect(await chain.readHub('games', game)).toEqual([true, zeroAddress])
  expect(stderr).not.toContain(devKey('owner').slice(2))
})
