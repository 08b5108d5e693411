import { privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { blsKey, deriveRandomnessSecret } from '../chain/blsKey.js'
import { deckVerifierBytecode } from '../circuits/generated/bytecode.js'
import { profilesAbi, pvpHubAbi, tournamentsAbi } from '../engine/index.js'
import { log, startTestChain } from '../test/support/chain.js'
import { createTournaments } from '../test/support/tournaments.js'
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

describe('tournaments', () => {
  it('are deployed with their profiles, and only the owner may create one', async () => {
    const { read } = createTournaments(chain)
    expect((await read('HUB')).toLowerCase()).toBe(chain.hub)
    expect((await read('PROFILES')).toLowerCase()).toBe(chain.profiles)
    expect(await read('isCreationOpen')).toBe(false)
  })

  it('play out to a prize, and to a profile whose metadata shows it', async () => {
    const cup = createTournaments(chain)
    const players = chain.players.slice(0, 3)
    const id = await cup.seeded({ players, size: 3, entryFee: 100n })
    const [{ player: best }] = (await cup.entrants(id)).filter(({ seed }) => seed === 0)
    const before = await chain.balanceOf(best)
    await cup.playOut(id)
    await cup.windUp(id)
    expect(await chain.balanceOf(best)).toBe(before + 300n)
    expect((await cup.entrants(id)).map(({ isHome }) => isHome)).toEqual([true, true, true])

    const decode = (uri, type) => Buffer.from(uri.replace(`data:${type};base64,`, ''), 'base64').toString()
    const view = { address: chain.profiles, abi: profilesAbi, functionName: 'tokenURI' }
    const uri = await chain.client.readContract({ ...view, args: [(await cup.profile(best)).id] })
    const { attributes, image } = JSON.parse(decode(uri, 'application/json'))
    expect(Object.fromEntries(attributes.map(({ trait_type, value }) => [trait_type, value]))).toEqual({
      Game: chain.games.bones,
      Player: best,
      Wins: 1,
      Draws: 0,
      Losses: 0,
      Tournaments: 1,
    })
    expect(decode(image, 'image/svg+xml')).toMatch(/^<svg .*1 won, 0 drawn, 0 lost.*<\/svg>$/)
  })
})

describe('a deployment from before tournaments', () => {
  async function deployWithoutTournaments() {
    const { rpc, chainId, keeperKey, players } = chain
    const account = privateKeyToAccount(devKey('owner'))
    const deployer = createDeployer({ rpc, chainId, account, journal: {}, save() {}, log })
    const plan = { owner: players[0], randomnessKey: blsKey(deriveRandomnessSecret(keeperKey)).publicKey, tokens: [] }
    // With no PushFlip or Delve in the plan, only the tournaments ask.
    const old = await deployContracts({ ...deployer, mayCall: async () => false }, plan)
    return { old, resume: () => deployContracts(deployer, { ...plan, withOpenCreation: true }) }
  }

  it('gains them once when resumed, and keeps every other address', async () => {
    const { old, resume } = await deployWithoutTournaments()
    const resumed = await resume()
    const address = expect.stringMatching(/^0x/)
    expect(resumed).toEqual({ ...old, tournaments: address, profiles: address })
    const view = { address: resumed.tournaments, abi: tournamentsAbi, functionName: 'isCreationOpen' }
    expect(await chain.client.readContract(view)).toBe(true)
    await chain.write(chain.players[0], old.hub, pvpHubAbi, 'acceptOwnership')
    expect(await resume()).toEqual(resumed)
  })

  it('is left as it is once its owner has taken it over', async () => {
    const { old, resume } = await deployWithoutTournaments()
    await chain.write(chain.players[0], old.hub, pvpHubAbi, 'acceptOwnership')
    expect(await resume()).toEqual({ ...old, tournaments: null, profiles: null })
  })
})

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
