import type { Address } from 'viem'
import { SetupError } from '../engine/setupError.js'
import type { Db } from './connect.js'
import { hasTable } from './unmigrated.js'

export type HubIdentity = { chainId: number; hub: Address }

/** The hub that a database follows, if it has been given one. It needs no migration, and changes nothing. */
export async function readBinding(db: Db): Promise<HubIdentity | undefined> {
  if (!(await hasTable(db, 'potkeeper_migrations'))) return undefined
  const row = await db.selectFrom('chain').select(['chainId', 'hub']).executeTakeFirst()
  return row && { chainId: Number(row.chainId), hub: row.hub }
}

export function anotherHub(bound: HubIdentity, asked: string): SetupError {
  return new SetupError(
    `This database belongs to hub ${bound.hub} on chain ${bound.chainId}, not to ${asked}. ` +
      'Check HUB_ADDRESS and RPC_URL, or give this hub a DATABASE_URL or DATA_DIR of its own.',
  )
}

/** Gives an empty database to a hub for good, and refuses one that belongs to another. */
export async function bindDatabase(db: Db, { chainId, hub }: HubIdentity): Promise<void> {
  await db
    .insertInto('chain')
    .values({ chainId: BigInt(chainId), hub })
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  const bound = await readBinding(db)
  if (bound && (bound.chainId !== chainId || bound.hub !== hub)) throw anotherHub(bound, `${hub} on chain ${chainId}`)
}
