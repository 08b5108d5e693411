import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { nextNonce } from '../../chain/transact.js'
import type { Db } from '../../db/connect.js'

/** A key as the node has it. `count` includes what waits in the node's pool. */
export type KeyState = { address: Address; balance: bigint; count: number }

export const readBalance = (rpc: Rpc, address: Address): Promise<bigint> =>
  rpc.request<Hex>('eth_getBalance', [address, 'latest']).then(BigInt)

export async function readKey(rpc: Rpc, address: Address): Promise<KeyState> {
  const [balance, count] = await Promise.all([readBalance(rpc, address), nextNonce(rpc, address)])
  return { address, balance, count }
}

/** Stores what the node says of a key. Returns whether that shows a transaction which the journal never had. */
export async function noteKey(tx: Db, { address, balance, count }: KeyState): Promise<boolean> {
  const { rows } = await sql<{ isUsedElsewhere: boolean | null }>`
    insert into keeper_keys as old (address, balance, next_nonce, seen_at) values (${address}, ${balance}, ${count}, now())
    on conflict (address) do update set balance = excluded.balance, seen_at = now(),
      next_nonce = greatest(old.next_nonce, excluded.next_nonce),
      used_elsewhere_at = case when excluded.next_nonce > old.next_nonce then now() else old.used_elsewhere_at end
    returning used_elsewhere_at = now() as is_used_elsewhere`.execute(tx)
  return rows[0]?.isUsedElsewhere === true
}

export const usedElsewhere = (address: Address): string =>
  `The keeper's key ${address} has sent a transaction that is not in the journal. If nobody else should hold that key, replace it.`

export const cannotPay = (address: Address): string => `The keeper's key ${address} cannot pay for gas`

export const askForFunds = (address: Address): string =>
  `${cannotPay(address)}. Send that address some of the chain's own currency.`
