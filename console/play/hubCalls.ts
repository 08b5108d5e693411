import { encodeFunctionData, type Hex } from 'viem'
import { devTokenAbi, pvpHubAbi } from '../../engine/generated/abis.js'
import { request } from '../api/request.js'
import { subscribe } from '../api/socket.js'
import type { Call, Wallet } from './createWallet.js'
import { seatStake } from './devRoutes.js'
import { indexedSubscription, joiningQuery } from './generated/operations.js'

const INDEXED_TIMEOUT_MS = 30_000

/** Resolves with the transaction's block, once the API reflects it. */
export function awaitIndexed(hash: string): Promise<bigint> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      stop()
      reject(new Error('The transaction was mined, but the indexer has not shown it yet.'))
    }, INDEXED_TIMEOUT_MS)
    const stop = subscribe(indexedSubscription, { hash }, ({ data }) => {
      if (!data) return
      clearTimeout(timer)
      stop()
      resolve(BigInt(data.transaction.blockNumber))
    })
  })
}

export const callHub = (wallet: Wallet, call: Call): Promise<bigint> => wallet.send(call).then(awaitIndexed)

/** `action` is a legal move's `data`. */
export function playMove(wallet: Wallet, lobbyId: string, action: string): Promise<bigint> {
  const args = [BigInt(lobbyId), action as Hex] as const
  const data = encodeFunctionData({ abi: pvpHubAbi, functionName: 'submitLobbyAction', args })
  return callHub(wallet, { to: wallet.dev.hub, data })
}

/** Lets the hub take the stake and no more, and enters. */
export async function enterLobby(wallet: Wallet, lobbyId: string, stake: bigint, entry: string): Promise<bigint> {
  const { hub, token } = wallet.dev
  const approval = encodeFunctionData({ abi: devTokenAbi, functionName: 'approve', args: [hub, stake] })
  await wallet.send({ to: token, data: approval })
  const args = [BigInt(lobbyId), stake, entry as Hex] as const
  return callHub(wallet, { to: hub, data: encodeFunctionData({ abi: pvpHubAbi, functionName: 'enterLobby', args }) })
}

/** Funds the wallet, and takes a seat. */
export async function joinLobby(wallet: Wallet, id: string): Promise<bigint> {
  const [{ data, error }] = await Promise.all([request(joiningQuery, { id, address: wallet.address }), wallet.fund()])
  const stake = data?.lobby?.viewer.canJoin ? seatStake(wallet.dev, data.lobby) : undefined
  if (stake === undefined) throw new Error(error ?? `Lobby ${id} has no seat for you now.`)
  return enterLobby(wallet, id, stake, '0x')
}
