import { readFileSync } from 'node:fs'
import pino from 'pino'
import {
  createTestClient,
  encodeAbiParameters,
  encodeDeployData,
  encodeFunctionData,
  getAddress,
  http,
  maxUint256,
  parseAbiParameters,
  publicActions,
  walletActions,
} from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { foundry } from 'viem/chains'
import { blsKey, deriveRandomnessSecret, randomnessMessage } from '../../chain/blsKey.js'
import { createRpc } from '../../chain/createRpc.js'
import { waitForReceipt } from '../../chain/transact.js'
import { createDeployer } from '../../devnet/createDeployer.js'
import { deployContracts } from '../../devnet/deployContracts.js'
import { devKey } from '../../devnet/devKeys.js'
import { loadGames } from '../../devnet/loadGames.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import { blsRandomnessAbi, decodeHubEvent, devTokenAbi, pvpHubAbi } from '../../engine/index.js'

export const log = pino({ level: process.env.TEST_LOG_LEVEL ?? 'silent' })

export const bonesConfig = (stake, turnSeconds) =>
  encodeAbiParameters(parseAbiParameters('uint256, uint16'), [stake, turnSeconds])
export const bonesMove = (kind, column = 0) => encodeAbiParameters(parseAbiParameters('uint8, uint8'), [kind, column])

/** A contract from contracts/test/mocks, which `npm test` compiles first. */
export function mockArtifact(name) {
  const path = new URL(`../../.cache/forge/out/${name}.sol/${name}.json`, import.meta.url)
  const { abi, bytecode } = JSON.parse(readFileSync(path, 'utf8'))
  return { abi, bytecode: bytecode.object }
}

/**
 * anvil with everything deployed, which mines a block for each transaction and none by itself. Any address can send.
 * `players` are four lower-case addresses that hold the dev token and have approved the hub. Its games are Bones
 * and its drifted twin and, with `allGames`, the other built-in ones.
 */
export async function startTestChain({ args = [], allGames = false } = {}) {
  const anvil = await startAnvil({ port: 0, args: ['--auto-impersonate', '--max-persisted-states', '0', ...args] })
  const { rpcUrl } = anvil
  const rpc = createRpc({ urls: [rpcUrl], log })
  const client = createTestClient({ mode: 'anvil', chain: foundry, transport: http(rpcUrl), cacheTime: 0 })
    .extend(publicActions)
    .extend(walletActions)
  const addressOf = (name) => privateKeyToAccount(devKey(name)).address.toLowerCase()
  const fund = (address) => client.setBalance({ address, value: 10n ** 24n })

  const [owner, keeperKey] = [addressOf('owner'), devKey('keeper')]
  await Promise.all([fund(owner), fund(addressOf('keeper'))])
  const randomnessKey = blsKey(deriveRandomnessSecret(keeperKey))
  const account = privateKeyToAccount(devKey('owner'))
  const moreGames = allGames ? await loadGames([]) : undefined
  const deploy = () =>
    deployContracts(createDeployer({ rpc, chainId: foundry.id, account, journal: {}, save() {}, log }), {
      owner,
      randomnessKey: randomnessKey.publicKey,
      tokens: [],
      withDevToken: true,
      withDrifted: true,
      games: moreGames,
    })
  const deployment = await deploy()
  const { hub, provider, token, games } = deployment

  /** Mines one transaction, and returns its receipt with the hub's `events`. Throws if it reverts. */
  async function transact(from, { to, data }) {
    const hash = await rpc.request('eth_sendTransaction', [{ from, to, data, gas: '0xa00000' }])
    let receipt = await rpc.request('eth_getTransactionReceipt', [hash])
    if (!receipt) {
      await waitForReceipt(rpc, hash, { timeoutMs: 30_000 })
      receipt = await rpc.request('eth_getTransactionReceipt', [hash])
    }
    if (receipt.status !== '0x1') throw new Error(`Transaction ${hash} reverted`)
    const logs = receipt.logs.filter((entry) => entry.address === hub)
    return { ...receipt, blockNumber: BigInt(receipt.blockNumber), logs, events: logs.map(decodeHubEvent) }
  }
  const write = (from, address, abi, functionName, args = []) =>
    transact(from, { to: address, data: encodeFunctionData({ abi, functionName, args }) })
  const writeHub = (from, functionName, ...args) => write(from, hub, pvpHubAbi, functionName, args)
  const readHub = (functionName, ...args) => client.readContract({ address: hub, abi: pvpHubAbi, functionName, args })

  async function equip(player, stakeToken = token, amount = 10n ** 24n) {
    await fund(player)
    await write(player, stakeToken, devTokenAbi, 'mint', [player, amount])
    await write(player, stakeToken, devTokenAbi, 'approve', [hub, maxUint256])
  }
  const players = ['alice', 'bob', 'carol', 'dave'].map(addressOf)
  for (const player of players) await equip(player)

  async function open(opener, { game = games.bones, stakeToken = token, config = '0x', invitees = [] }) {
    const { events } = await writeHub(opener, 'openLobby', game, stakeToken, config, '0x', invitees)
    return events[0].lobbyId
  }

  /** Answers the request among a receipt's events with the real BLS provider. */
  function deliver({ events, blockHash }) {
    const { requestId } = events.find((event) => event.name === 'RandomnessRequested')
    const signature = randomnessKey.sign(randomnessMessage({ chainId: foundry.id, provider, requestId, blockHash }))
    return write(owner, provider, blsRandomnessAbi, 'deliver', [requestId, signature])
  }

  return {
    ...deployment,
    chainId: foundry.id,
    rpcUrl,
    rpc,
    client,
    owner,
    keeperKey,
    players,
    deploy,
    transact,
    write,
    writeHub,
    readHub,
    equip,
    open,
    deliver,
    balanceOf: (address, of = token) =>
      client.readContract({ address: of, abi: devTokenAbi, functionName: 'balanceOf', args: [getAddress(address)] }),
    /** A Bones lobby with its seats taken, and not started. */
    async seatBones({
      game = games.bones,
      stake = 1000n,
      turnSeconds = 60,
      seats = players.slice(0, 2),
      ...rest
    } = {}) {
      const lobbyId = await open(seats[0], { game, config: bonesConfig(stake, turnSeconds), ...rest })
      for (const seat of seats) await writeHub(seat, 'enterLobby', lobbyId, stake, '0x')
      return lobbyId
    },
    async deployMock(name, args = []) {
      const { contractAddress } = await transact(owner, { data: encodeDeployData({ ...mockArtifact(name), args }) })
      return contractAddress
    },
    /** Moves the clock on, and mines a block that shows it. */
    async passTime(seconds) {
      await client.increaseTime({ seconds })
      await client.mine({ blocks: 1 })
    },
    async stop() {
      rpc.close()
      await anvil.stop()
    },
  }
}
