import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { readKeyRoles } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import type { KeyRole } from '../../db/keeperTables.js'
import { SetupError } from '../../engine/setupError.js'
import { readKey } from './keyRecords.js'

const owners: Record<KeyRole, string> = { KEEPER: 'a keeper', DEALER: 'a dealer', HOUSE: 'the House' }

/** Throws if this database knows one of these keys in another role: each role would take back the other's calls. */
export async function refuseOtherRole(db: Db, addresses: readonly Address[], role: KeyRole): Promise<void> {
  const other = (await readKeyRoles(db, addresses)).find((known) => known.role !== role)
  if (!other) return
  throw new SetupError(
    `${role}_PRIVATE_KEY has the key of ${other.address}, which ${owners[other.role]} has used with this database. Give each a key of its own.`,
  )
}

/** Records a key's role, unless it has one. */
export async function claimKey({ db, rpc }: { db: Db; rpc: Rpc }, address: Address, role: KeyRole): Promise<void> {
  const { balance, count } = await readKey(rpc, address)
  await db
    .insertInto('keeperKeys')
    .values({ address, role, balance, nextNonce: count, seenAt: sql<Date>`now()` })
    .onConflict((row) => row.doNothing())
    .execute()
  await refuseOtherRole(db, [address], role)
}
