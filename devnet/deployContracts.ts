import { type Address, encodeDeployData, encodeFunctionData, type Hex, zeroAddress } from 'viem'
import type { BlsPublicKey } from '../chain/blsKey.js'
import { blsRandomnessAbi, pvpHubAbi } from '../engine/index.js'
import type { Deployer } from './createDeployer.js'
import * as code from './generated/bytecode.js'

export type DeployPlan = {
  /** Is offered the hub at the end, if it is not the deployer, and is its first fee recipient. */
  owner: Address
  randomnessKey: BlsPublicKey
  /** Existing tokens to list. */
  tokens: readonly Address[]
  withDevToken: boolean
  withDrifted: boolean
}

export type Deployment = {
  hub: Address
  provider: Address
  /** The dev token, or else the first listed one. */
  token: Address | null
  games: Record<string, Address>
}

/** Puts the hub, its randomness provider and the games on chain, and lists them. */
export async function deployContracts(deployer: Deployer, plan: DeployPlan): Promise<Deployment> {
  const abi = pvpHubAbi
  const hubCode = encodeDeployData({ abi, bytecode: code.pvpHubBytecode, args: [deployer.address, plan.owner] })
  const hub = await deployer.create('the hub', hubCode)
  const callHub = (name: string, data: Hex): Promise<void> => deployer.call(name, { to: hub, data })

  const provider = await deployer.create(
    'the randomness provider',
    encodeDeployData({ abi: blsRandomnessAbi, bytecode: code.blsRandomnessBytecode, args: [hub, plan.randomnessKey] }),
  )
  await callHub(
    'setting the provider',
    encodeFunctionData({ abi, functionName: 'setRandomnessProvider', args: [provider] }),
  )

  const games: Record<string, Address> = {}
  const gameCode = { bones: code.bonesBytecode, ...(plan.withDrifted && { bonesDrifted: code.bonesDriftedBytecode }) }
  for (const [name, bytecode] of Object.entries(gameCode)) {
    const game = await deployer.create(name, bytecode)
    await callHub(
      `listing ${name}`,
      encodeFunctionData({ abi, functionName: 'setGame', args: [game, true, zeroAddress] }),
    )
    games[name] = game
  }

  const devTokens = plan.withDevToken ? [await deployer.create('the dev token', code.devTokenBytecode)] : []
  const tokens = [...devTokens, ...plan.tokens]
  for (const token of tokens) {
    await callHub(`listing ${token}`, encodeFunctionData({ abi, functionName: 'setToken', args: [token, true] }))
  }

  if (plan.owner !== deployer.address) {
    const offer = encodeFunctionData({ abi, functionName: 'transferOwnership', args: [plan.owner] })
    await callHub('offering the hub to its owner', offer)
  }
  return { hub, provider, token: tokens[0] ?? null, games }
}
