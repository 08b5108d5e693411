import { privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { blsKey, deriveRandomnessSecret } from '../chain/blsKey.js'
import { deckVerifierBytecode } from '../circuits/generated/bytecode.js'
import { pvpHubAbi } from '../engine/index.js'
import { log, startTestChain } from '../test/support/chain.js'
import { createDeployer } from './createDeployer.js'
import { deployContracts } from './deployContracts.js'
import { devKey } from './devKeys.js'
import { rpsBytecode } from './generated/bytecode.js'
import { loadGames } from './loadGames.js'

let chain
beforeAll(async () => {
  chain = await startTestChain()
})
afterAll(() => chain?.stop())

describe('a deployment from before Delve and PushFlip', () => {
  async function deployWithoutDelve() {
    const { rpc, chainId, keeperKey, players } = chain
    const deployer = createDeployer({
      rpc,
      chainId,
      account: privateKeyToAccount(devKey('owner')),
      journal: {},
      save() {},
      log,
    })
    const plan = { owner: players[0], randomnessKey: blsKey(deriveRandomnessSecret(keeperKey)).publicKey, tokens: [] }
    const games = await loadGames([])
    const old = await deployContracts(deployer, {
      ...plan,
      games: new Map([...games].filter(([name]) => name !== 'delve')),
    })
    const handOver = () => chain.write(players[0], old.hub, pvpHubAbi, 'acceptOwnership')
    const resume = (more = []) =>
      deployContracts(deployer, { ...plan, games: new Map([...games, ...more]), deckVerifier: deckVerifierBytecode })
    return { old, handOver, resume }
  }

  it('gains them when resumed, and keeps every other address', async () => {
    const { old, handOver, resume } = await deployWithoutDelve()
    const resumed = await resume()
    const address = expect.stringMatching(/^0x/)
    expect(resumed).toEqual({ ...old, games: { ...old.games, delve: address, pushflip: address } })
    expect(
      await chain.client.readContract({
        address: old.hub,
        abi: pvpHubAbi,
        functionName: 'games',
        args: [resumed.games.pushflip],
      }),
    ).toContain(true)
    await handOver()
    expect(await resume()).toEqual(resumed)
  })

  it('is left as it is once its owner has taken it over', async () => {
    const { old, handOver, resume } = await deployWithoutDelve()
    await handOver()
    expect(await resume()).toEqual(old)
  })

  it('keeps a game of its own that is named pushflip', async () => {
    const { resume } = await deployWithoutDelve()
    const { games } = await resume([['pushflip', rpsBytecode]])
    expect(await chain.client.getCode({ address: games.pushflip })).toBe(
      await chain.client.getCode({ address: games.rps }),
    )
  })

  it('keeps a game of its own that is named delve', async () => {
    expect(
      (await loadGames([{ name: 'delve', contract: '.cache/forge/out/Rps.sol/Rps.json' }])).get('delve') ===
        rpsBytecode,
    ).toBe(true)
  })
})
