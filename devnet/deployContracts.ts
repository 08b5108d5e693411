import { type Address, encodeDeployData, encodeFunctionData, type Hex, zeroAddress } from 'viem'
import type { BlsPublicKey } from '../chain/blsKey.js'
import { blsRandomnessAbi, pvpHubAbi, tournamentsAbi } from '../engine/index.js'
import type { Deployer } from './createDeployer.js'
import { deployPushflipParts, pushflipCode } from './deployPushflipParts.js'
import * as code from './generated/bytecode.js'
import { tournamentParts, tournamentsCode } from './tournamentsCode.js'

export type DeployPlan = {
  /** Is offered the hub at the end, if it is not the deployer, and is its first fee recipient. */
  owner: Address
  randomnessKey: BlsPublicKey
  /** Existing tokens to list. */
  tokens: readonly Address[]
  withDevToken: boolean
  withDrifted: boolean
  /** The games beside Bones: their creation code, by name. */
  games?: ReadonlyMap<string, Hex>
  /** The creation code of PushFlip's verifier. Without it, or if one of `games` has its name, PushFlip is left out. */
  deckVerifier?: Hex | undefined
  /** Whether anyone may create a tournament, and not only the hub's owner. */
  withOpenCreation?: boolean
}

export type Deployment = {
  hub: Address
  provider: Address
  /** The dev token, or else the first listed one. */
  token: Address | null
  games: Record<string, Address>
  /** Both are null for a hub that was handed over without them. */
  tournaments: Address | null
  profiles: Address | null
}

/** Puts the hub, its randomness provider, the games and the tournaments on chain, and lists them. */
export async function deployContracts(deployer: Deployer, plan: DeployPlan): Promise<Deployment> {
  for (const [name, bytecode] of plan.games ?? []) await deployer.rehearse(name, bytecode)

  const abi = pvpHubAbi
  const hubCode = encodeDeployData({ abi, bytecode: code.pvpHubBytecode, args: [deployer.address, plan.owner] })
  const hub = await deployer.create('the hub', hubCode)
  const callHub = (name: string, data: Hex): Promise<Hex> => deployer.call(name, { to: hub, data })

  const provider = await deployer.create(
    'the randomness provider',
    encodeDeployData({ abi: blsRandomnessAbi, bytecode: code.blsRandomnessBytecode, args: [hub, plan.randomnessKey] }),
  )
  await callHub(
    'setting the provider',
    encodeFunctionData({ abi, functionName: 'setRandomnessProvider', args: [provider] }),
  )

  const games = new Map<string, Address>()
  const list = (name: string, game: Address): Promise<Hex> =>
    callHub(`listing ${name}`, encodeFunctionData({ abi, functionName: 'setGame', args: [game, true, zeroAddress] }))
  async function addGame(name: string, bytecode: Hex, salt?: string): Promise<void> {
    const game = await deployer.create(name, bytecode, salt)
    await list(name, game)
    games.set(name, game)
  }
  await addGame('bones', code.bonesBytecode)
  if (plan.withDrifted) await addGame('bonesDrifted', code.bonesDriftedBytecode)

  const devTokens = plan.withDevToken ? [await deployer.create('the dev token', code.devTokenBytecode)] : []
  const tokens = [...devTokens, ...plan.tokens]
  for (const token of tokens) {
    await callHub(`listing ${token}`, encodeFunctionData({ abi, functionName: 'setToken', args: [token, true] }))
  }

  // After the token, whose address then never depends on them. Two names with the same code are two contracts.
  const asOwner = { to: hub, data: encodeFunctionData({ abi, functionName: 'transferOwnership', args: [plan.owner] }) }
  // An older release may have deployed this hub, and handed it over. Its owner can add the rest with `admin`.
  const isTooLate = async (bytecode: Hex, salt: string): Promise<boolean> =>
    !deployer.remembers(bytecode, salt) && !(await deployer.mayCall(asOwner))
  for (const [name, bytecode] of plan.games ?? []) {
    if (bytecode !== code.delveBytecode || !(await isTooLate(bytecode, name))) await addGame(name, bytecode, name)
  }
  if (plan.deckVerifier && !games.has('pushflip') && !(await isTooLate(plan.deckVerifier, ''))) {
    await addGame('pushflip', pushflipCode(await deployPushflipParts(deployer.create, plan.deckVerifier)))
  }

  async function addTournaments(): Promise<Pick<Deployment, 'tournaments' | 'profiles'>> {
    if (await isTooLate(tournamentsCode(hub), '')) return { tournaments: null, profiles: null }
    const tournaments = await deployer.create('the tournaments', tournamentsCode(hub))
    const { profiles, draw } = tournamentParts(tournaments)
    await list("the tournaments' draw", draw)
    if (plan.withOpenCreation) {
      const data = encodeFunctionData({ abi: tournamentsAbi, functionName: 'setCreationOpen', args: [true] })
      await deployer.call('letting anyone create a tournament', { to: tournaments, data })
    }
    return { tournaments, profiles }
  }
  const { tournaments, profiles } = await addTournaments()

  await deployer.addBatcher()

  if (plan.owner !== deployer.address) await deployer.call('offering the hub to its owner', asOwner)
  return { hub, provider, token: tokens[0] ?? null, games: Object.fromEntries(games), tournaments, profiles }
}
