import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import { type Owed, readOwed, readOwedByTournaments } from '../../db/readOwed.js'
import { tailAt } from '../../db/tailAt.js'
import { decodeStamp, emptyTail, type LogTail } from '../../engine/index.js'

/** The block that the read models stood at, at one moment, and what they said that the hub owed then. */
export type Checkpoint = {
  block: bigint
  blockHash: Hex
  /** Of the last event, which may be either contract's. */
  position: bigint
  digest: Hex
  hubTail: LogTail
  owed: Owed[]
  /** If the hub had listed a tournaments contract by then. */
  tournaments: { contract: Address; tail: LogTail; owed: Owed[] } | undefined
}

async function readTournaments(tx: Db, position: bigint, hubTail: LogTail): Promise<Checkpoint['tournaments']> {
  const chain = await tx.selectFrom('chain').selectAll().executeTakeFirstOrThrow()
  const { chainId, tournaments: contract, tournamentsListingSeq: listing } = chain
  if (!contract || listing === null || listing >= hubTail.count) return undefined
  const tail = (await tailAt(tx, 'tournaments', position))?.tail ?? emptyTail(Number(chainId), contract)
  return { contract, tail, owed: await readOwedByTournaments(tx) }
}

/** `undefined` while the read models are empty, or are going back after a reorg. */
export function readCheckpoint(db: Db): Promise<Checkpoint | undefined> {
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (tx) => {
      // The head is as good as the last event's block if nothing lies between them, and a node is sure to have its state.
      const { rows } = await sql<Pick<Checkpoint, 'block' | 'blockHash' | 'position'> & { data: Hex }>`
        select position, data,
          case when at_head then head_block else block_number end as block,
          case when at_head then head_hash else block_hash end as block_hash
        from chain, cursors join events using (position),
          lateral (select position = log_length and ingested_block = head_block as at_head) as place
        where cursors.name = 'projection' and rewind_to is null`.execute(tx)
      if (!rows[0]) return undefined
      const { data, ...place } = rows[0]
      const hub = await tailAt(tx, 'hub', place.position)
      if (!hub) return undefined
      const tournaments = await readTournaments(tx, place.position, hub.tail)
      return { ...place, tournaments, digest: decodeStamp(data).digest, hubTail: hub.tail, owed: await readOwed(tx) }
    })
}
