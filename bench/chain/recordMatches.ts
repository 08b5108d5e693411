import { pino } from 'pino'
import { type Address, encodeFunctionData, type Hex, keccak256, maxUint256, numberToHex, stringToHex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { blsKey } from '../../chain/blsKey.js'
import { createRpc } from '../../chain/createRpc.js'
import { createDeployer } from '../../devnet/createDeployer.js'
import { type Deployment, deployContracts } from '../../devnet/deployContracts.js'
import { devKey } from '../../devnet/devKeys.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import {
  bones,
  bonesLegalMoves,
  decodeHubEvent,
  devTokenAbi,
  encodeLivenessAction,
  foldLobby,
  isLive,
  type LobbyHeader,
  padAddress,
  pvpHubAbi,
} from '../../engine/index.js'

export type RecordedLog = { transactionHash: Hex; topics: [Hex, Hex]; data: Hex }
export type Recording = Deployment & { chainId: number; logs: RecordedLog[] }

type Send = { from: Address; to: Address; data: Hex }
type Table = { header: LobbyHeader; requestId: bigint; paid: number }

const CHAIN_ID = 31337
const PLAYERS = 200
const TABLES_AT_ONCE = 100
const STAKE = 10n ** 19n

const dice = (...seed: unknown[]): Hex => keccak256(stringToHex(seed.join()))
const below = (limit: number, ...seed: unknown[]): number => Number(BigInt(dice(...seed)) % BigInt(limit))
const player = (index: number): Address => dice('player', index % PLAYERS).slice(0, 42) as Address

/** The one call that takes a table on. One match in ten is cancelled, and one move in a hundred is a resignation. */
function nextCall({ hub, provider }: Deployment, { header, requestId, paid }: Table): Send {
  const { id, phase, step, participantCount } = header
  const abi = pvpHubAbi
  const seat = (index: number): Address => player(Number(id) * 7 + index)
  const by = (from: Address, data: Hex): Send => ({ from, to: hub, data })
  if (phase === 'CANCELLED')
    return by(seat(0), encodeFunctionData({ abi, functionName: 'claimRefund', args: [id, seat(paid)] }))
  if (phase === 'RESOLVED') {
    return by(
      seat(0),
      encodeFunctionData({ abi, functionName: 'claimWinnings', args: [id, padAddress(seat(paid)), '0x'] }),
    )
  }
  if (phase === 'WAITING_RANDOMNESS') {
    // Sent as the provider, so that the seed picks the dice. The hub's log is the same either way.
    return by(
      provider,
      encodeFunctionData({ abi, functionName: 'fulfillRandomness', args: [requestId, dice(id, step)] }),
    )
  }
  if (phase === 'WAITING_FOR_PLAYERS') {
    if (participantCount < 2)
      return by(
        seat(participantCount),
        encodeFunctionData({ abi, functionName: 'enterLobby', args: [id, STAKE, '0x'] }),
      )
    const functionName = below(10, 'cancel', id) === 0 ? 'cancelLobby' : 'startLobby'
    return by(header.opener, encodeFunctionData({ abi, functionName, args: [id, '0x'] }))
  }
  const state = bones.codecs.state.decode(header.gameState)
  const moves = bonesLegalMoves({ phase, state }).map(bones.codecs.move.encode)
  const move =
    below(100, 'resign', id, step) === 0 ? encodeLivenessAction('RESIGN') : moves[below(moves.length, id, step)]
  return by(
    seat(state.turn ?? 0),
    encodeFunctionData({ abi, functionName: 'submitLobbyAction', args: [id, move ?? '0x'] }),
  )
}

/** Plays Bones on anvil, a hundred matches at a time, until the hub has logged at least `events`. */
export async function recordMatches(events: number, onProgress: (logged: number) => void): Promise<Recording> {
  const args = [
    '--auto-impersonate',
    '--prune-history',
    '--transaction-block-keeper',
    '64',
    '--gas-limit',
    '1000000000',
    '--base-fee',
    '0',
  ]
  const anvil = await startAnvil({ port: 0, args })
  const log = pino({ level: 'silent' })
  const rpc = createRpc({ urls: [anvil.rpcUrl], log })
  try {
    const account = privateKeyToAccount(devKey('owner'))
    const fund = (address: Address): Promise<unknown> =>
      rpc.request('anvil_setBalance', [address, numberToHex(10n ** 24n)])
    await fund(account.address)
    const deployer = createDeployer({ rpc, chainId: CHAIN_ID, account, journal: {}, save() {}, log })
    const randomnessKey = blsKey(devKey('keeper')).publicKey
    const deployment = await deployContracts(deployer, {
      owner: deployer.address,
      randomnessKey,
      tokens: [],
      withDevToken: true,
      withDrifted: false,
    })
    const { hub, provider } = deployment
    const [token, game] = [deployment.token as Address, deployment.games.bones as Address]
    await rpc.request('evm_setAutomine', [false])

    const logs: RecordedLog[] = []
    const tables = new Map<bigint, Table>()
    let fromBlock = 0
    async function mine(calls: Send[]): Promise<void> {
      await Promise.all(calls.map((call) => rpc.request('eth_sendTransaction', [{ ...call, gas: '0x100000' }])))
      await rpc.request('evm_mine')
      const fresh = await rpc.request<RecordedLog[]>('eth_getLogs', [
        { address: hub, fromBlock: numberToHex(fromBlock) },
      ])
      fromBlock = Number(await rpc.request('eth_blockNumber')) + 1
      for (const { transactionHash, topics, data } of fresh) {
        logs.push({ transactionHash, topics, data })
        const event = decodeHubEvent({ topics, data })
        if (!event || !('lobbyId' in event)) continue
        const before = tables.get(event.lobbyId)
        const { header, rows } = foldLobby(before?.header, { event, position: 0n, blockNumber: 0n, transactionHash })
        const paid = (before?.paid ?? 0) + (rows.refund || rows.claim ? 1 : 0)
        tables.set(header.id, { header, paid, requestId: rows.randomnessRequest?.requestId ?? 0n })
      }
    }

    const players = Array.from({ length: PLAYERS }, (_, index) => player(index))
    await Promise.all([provider, ...players].map(fund))
    await mine(
      players.map((from) => ({
        from,
        to: token,
        data: encodeFunctionData({ abi: devTokenAbi, functionName: 'mint', args: [from, 10n ** 30n] }),
      })),
    )
    await mine(
      players.map((from) => ({
        from,
        to: token,
        data: encodeFunctionData({ abi: devTokenAbi, functionName: 'approve', args: [hub, maxUint256] }),
      })),
    )

    const config = bones.codecs.config.encode({ requiredStake: STAKE, turnSeconds: 600 })
    const open = encodeFunctionData({
      abi: pvpHubAbi,
      functionName: 'openLobby',
      args: [game, token, config, '0x', []],
    })
    for (let round = 0; logs.length < events; round++) {
      for (const [id, { header }] of tables) if (!isLive(header.phase) && header.held === 0n) tables.delete(id)
      // A few at a time, so that the matches are at every stage.
      const opens = Array.from({ length: Math.min(3, TABLES_AT_ONCE - tables.size) }, (_, index) => ({
        from: player(round * 3 + index),
        to: hub,
        data: open,
      }))
      const before = logs.length
      await mine([...opens, ...[...tables.values()].map((table) => nextCall(deployment, table))])
      if (logs.length === before) throw new Error(`Every call of round ${round} reverted`)
      onProgress(logs.length)
    }
    return { ...deployment, chainId: CHAIN_ID, logs }
  } finally {
    rpc.close()
    await anvil.stop()
  }
}
