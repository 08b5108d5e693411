import DataLoader from 'dataloader'
import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Context } from '../createContext.js'
import { eventsOfTransactions } from '../eventsOfTransactions.js'
import type { TransactionResolvers } from '../generated/resolvers.js'
import { memoryConnection } from '../paging/memoryConnection.js'
import { perRequest } from '../perRequest.js'
import { inFinalBlock } from './finality.js'
import type { Lobby, Transaction } from './sources.js'

type Row = Transaction & { lobbyId: bigint | null }

const touched = perRequest(
  ({ db, syncStatus }) =>
    new DataLoader(async (hashes: readonly Hex[]) => {
      const end = (await syncStatus())?.projectedCount ?? 0n
      const { rows } = await sql<Row>`
        select distinct hash, block_number, lobby_id from ${eventsOfTransactions(hashes)}
        where position <= ${end} order by lobby_id`.execute(db)
      return hashes.map((hash) => rows.filter((row) => row.hash === hash))
    }),
)

/** Null until the read models reflect it. They take in whole blocks, so they never reflect a part of it. */
export async function loadTransaction(hash: Hex, context: Context): Promise<Transaction | null> {
  return (await touched(context).load(hash))[0] ?? null
}

export const transactionResolvers: TransactionResolvers = {
  final: inFinalBlock,
  async lobbies({ hash }, args, context) {
    const ids = (await touched(context).load(hash)).flatMap(({ lobbyId }) => lobbyId ?? [])
    const lobbies = await Promise.all(ids.map((id) => context.loaders.lobby.load(id)))
    const found = lobbies.flatMap((lobby) => lobby ?? [])
    return memoryConnection<Lobby>(`transaction(${hash}).lobbies`, [{ column: 'id', type: 'int8' }], found, args)
  },
}
