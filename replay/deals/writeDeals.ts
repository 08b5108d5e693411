import { sql } from 'kysely'
import { bulkInsert, type Statement, together } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import type { DealRow, RevealRow } from '../../db/dealTables.js'
import { type LobbySelection, lobbiesIn } from '../../db/lobbySelection.js'
import type { Deal } from './followDeals.js'

const upsertDeals = bulkInsert<DealRow>(
  'deals',
  {
    lobbyId: 'int8',
    number: 'int4',
    game: 'ascii',
    seedPosition: 'int8',
    seedHash: 'numeric',
    binding: 'numeric',
    entropyPosition: 'int8',
    entropy: 'numeric',
    deckPosition: 'int8',
    deckStep: 'int4',
    link: 'numeric',
    proof: 'ascii',
    statement: 'ascii',
  },
  ['lobbyId', 'number'],
)

/** A batch that redoes one lobby writes the old cards of all its others again. */
const upsertReveals = bulkInsert<RevealRow>(
  'reveals',
  {
    lobbyId: 'int8',
    deal: 'int4',
    index: 'int4',
    position: 'int8',
    card: 'int4',
    isValid: 'bool',
  },
  ['lobbyId', 'deal', 'index'],
)

/** Stores what has happened in these deals since a position. A batch with none costs no statement. */
export function writeDeals(deals: readonly Deal[], after: bigint): Statement | undefined {
  const changed = deals.filter((deal) => (deal.deckPosition ?? deal.entropyPosition ?? deal.seedPosition) > after)
  const reveals = deals.flatMap((deal) => deal.reveals.filter(({ position }) => position > after))
  return together([upsertDeals(changed), upsertReveals(reveals)])
}

/** Makes room for a refold's deals. The row of one whose proof is the very same stays, and so keeps its verdict. */
export async function clearDeals(tx: Db, lobbies: LobbySelection, fresh: readonly Deal[]): Promise<void> {
  const statements = fresh.flatMap(({ statement }) => statement ?? [])
  await sql`
    with cards as (delete from reveals where ${lobbies('lobby_id')})
    delete from deals
    where ${lobbies('lobby_id')} and (statement is null or statement <> all(${statements}::text[]))`.execute(tx)
}

/** Whether the lobby of a row of `replays` has a proof that is not known to hold. */
export const owesProof = sql<boolean>`exists (
  select from deals where lobby_id = replays.lobby_id and proof is not null and is_valid is not true
)`

/** Takes `VERIFIED` back from those lobbies that have a proof still to check, and names them. */
export async function keepPending(tx: Db, lobbyIds: readonly bigint[]): Promise<bigint[]> {
  if (lobbyIds.length === 0) return []
  const { rows } = await sql<{ lobbyId: bigint }>`
    update replays set status = 'PENDING'
    where ${lobbiesIn(lobbyIds)('lobby_id')} and status = 'VERIFIED' and ${owesProof} returning lobby_id`.execute(tx)
  return rows.map(({ lobbyId }) => lobbyId)
}
