import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Errand } from '../send/packCalls.js'
import type { AgentParts } from './agent.js'
import type { Moment } from './createTableReader.js'

/** What a moment cannot show of an agent's own transactions: those from this nonce, and those entered after `mark`. */
export type Horizon = { address: Address; count: number; mark: bigint }

export async function readHorizon({ rpc, agent }: AgentParts, { head }: Moment, mark: bigint): Promise<Horizon> {
  const count = await rpc.request<Hex>('eth_getTransactionCount', [agent.address, { blockHash: head.hash }])
  return { address: agent.address, count: Number(count), mark }
}

/**
 * The errands that are in the journal, and whose effect a moment does not show. They are told by their nonces and not
 * by their receipts, so nothing waits for the watcher, and one that a reorg has just taken back counts at once.
 */
export async function readUnseen(db: Db, { address, count, mark }: Horizon): Promise<Errand[]> {
  const { rows } = await sql<{ errand: Errand | null }>`
    select calls #> '{0,errand}' as errand from (
      select * from keeper_transactions where status in ('PENDING', 'MINED')
      union select * from keeper_transactions where id > ${mark}
    ) as recent where sender = ${address} and nonce >= ${count}`.execute(db)
  return rows.flatMap(({ errand }) => errand ?? [])
}

/** A table has one transaction on its way at a time, and an approval goes alone among its token's stakes. */
export function clashes(errand: Errand, other: Errand): boolean {
  if (errand.kind !== 'APPROVE' && other.kind !== 'APPROVE') return errand.lobbyId === other.lobbyId
  return errand.token === other.token
}
