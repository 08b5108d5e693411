import { type Address, encodeFunctionData, type Hex } from 'viem'
import { devTokenAbi, pvpHubAbi } from '../../engine/generated/abis.js'
import { request } from '../api/request.js'
import { subscribe } from '../api/socket.js'
import type { Call, Wallet } from './createWallet.js'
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

/** Funds the wallet, lets the hub take the stake and no more, and enters. */
export async function joinLobby(wallet: Wallet, id: string): Promise<bigint> {
  const [{ data, error }] = await Promise.all([request(joiningQuery, { id, address: wallet.address }), wallet.fund()])
  const call = data?.lobby?.viewer.joinCall
  if (!call || !data.lobby?.entryStake) throw new Error(error ?? `Lobby ${id} has no seat for you now.`)
  const args = [call.to as Address, BigInt(data.lobby.entryStake)] as const
  const approval = encodeFunctionData({ abi: devTokenAbi, functionName: 'approve', args })
  await wallet.send({ to: data.lobby.token.address, data: approval })
  return callHub(wallet, call)
}
