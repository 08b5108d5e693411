import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import { accountsOfLobby, tournamentOfLobby } from '../../db/recordTakeback.js'
import { eventsOfTransactions } from '../eventsOfTransactions.js'
import { fitsInt8 } from '../fitsInt8.js'
import type { Facts, News } from './concerns.js'
import type { Watch } from './readWatch.js'

/** Where a look at the database left off. */
export type Bookmark = {
  snapshot: string
  at: Date
  finalizedBlock: bigint | null
  headBlock: bigint | null
  headTimestamp: bigint | null
  chainTime: bigint | null
}

type Change = { source: string; lobbyId: bigint | null; tournamentId: bigint | null }

/** With more, it is cheaper to read every subscription again. */
const MAX_CHANGES = 20_000
const MAX_FACTS = 1_000
/** A lobby with more is taken to concern every player. */
const MAX_ACCOUNTS = 200
/** Half of the time for which `changes` keeps a row. */
const MAX_GAP_MS = 300_000

/** Transactions do not commit in the order of their rows, so it takes those that the last snapshot could not see. */
async function readJournal(db: Db, last: Bookmark | undefined): Promise<{ bookmark: Bookmark; changes: Change[] }> {
  const seen = sql`${last?.snapshot ?? null}::pg_snapshot`
  const { rows } = await sql<Bookmark & { changes: [string, string | null, string | null][] | null }>`
    select pg_current_snapshot()::text as snapshot, now() as at, finalized_block, head_block, head_timestamp,
      head_timestamp + greatest(floor(extract(epoch from now() - head_seen_at)), 0)::bigint as chain_time, (
      select json_agg(array[source, lobby_id::text, tournament_id::text]) from (
        select distinct source, lobby_id, tournament_id
        from changes left join unnest(lobby_ids, tournament_ids) ids (lobby_id, tournament_id) on true
        where (xid >= pg_snapshot_xmax(${seen}) and xid < pg_snapshot_xmax(pg_current_snapshot()))
          or xid = any(array(select pg_snapshot_xip(${seen})))
        limit ${MAX_CHANGES}
      ) unseen
    ) as changes
    from (select) one left join chain on true`.execute(db)
  const { changes, ...bookmark } = rows[0] as (typeof rows)[number]
  const idOf = (text: string | null): bigint | null => (text ? BigInt(text) : null)
  return {
    bookmark,
    changes: (changes ?? []).map(([source, lobby, tournament]) => ({
      source,
      lobbyId: idOf(lobby),
      tournamentId: idOf(tournament),
    })),
  }
}

const ordered = (a: bigint | null, b: bigint | null): bigint[] => [a ?? -1n, b ?? -1n].sort((x, y) => Number(x - y))

/** The log is in the order of its blocks, so this reads only its unfinalized end. */
async function readFinalized(db: Db, last: Bookmark, now: Bookmark): Promise<Change[]> {
  if (last.finalizedBlock === now.finalizedBlock) return []
  const [from, to] = ordered(last.finalizedBlock, now.finalizedBlock)
  const { rows } = await sql<Change>`
    select distinct lobby_id, tournament_id,
      case when coalesce(lobby_id, tournament_id) is null then 'listing_finality' else 'finality' end as source
    from events where block_number <= ${to} and position > coalesce(
      (select position from events where block_number <= ${from} order by position desc limit 1), 0)
    limit ${MAX_CHANGES}`.execute(db)
  return rows
}

async function readFacts(db: Db, ids: bigint[], watches: readonly Watch[]): Promise<News['facts']> {
  const isWanted = watches.some(
    ({ scope, hash, subject }) => !hash && subject !== 'status' && (scope.lobbyId ?? scope.tournamentId) == null,
  )
  const reachesPlayers = watches.some((watch) => watch.reachesPlayers)
  if (!(isWanted || reachesPlayers) || ids.length === 0 || ids.length > MAX_FACTS) return new Map()
  const accounts = [...new Set(watches.flatMap(({ scope }) => scope.accounts))]
  const { rows } = await sql<Facts & { id: bigint }>`
    select id, game, token, opener, key, opened_at, phase,
      array(select account from ${accountsOfLobby} accounts where account = any(${accounts}::text[])) as accounts,
      (
        select coalesce(array_agg(account), '{}') from ${accountsOfLobby} accounts
        where ${reachesPlayers}::boolean having ${reachesPlayers}::boolean and count(*) <= ${MAX_ACCOUNTS}
      ) as everyone
    from lobbies lobby where id = any(${ids}::int8[])`.execute(db)
  return new Map(rows.map((facts) => [facts.id, facts]))
}

async function readTournamentsOf(db: Db, changed: bigint[], watches: readonly Watch[]): Promise<News['tournamentOf']> {
  const showing = watches.filter(({ reach }) => reach)
  if (showing.length === 0) return new Map()
  const ids = [...new Set([...changed, ...showing.flatMap(({ scope }) => scope.lobbyId ?? [])])].filter(fitsInt8)
  const { rows } = await sql<{ id: bigint; tournamentId: bigint | null }>`
    select id, ${tournamentOfLobby} as tournament_id from unnest(${ids}::int8[]) lobby (id)`.execute(db)
  return new Map(rows.flatMap(({ id, tournamentId }) => (tournamentId === null ? [] : [[id, tournamentId]])))
}

/** Those of these transactions that the read models reflect. */
export async function readIndexed(db: Db, hashes: readonly Hex[]): Promise<Set<Hex>> {
  if (hashes.length === 0) return new Set()
  const { rows } = await sql<{ hash: Hex }>`
    select hash from ${eventsOfTransactions(hashes)}
    group by hash
    having max(position) <= (select least(position, rewind_to) from cursors where name = 'projection')`.execute(db)
  return new Set(rows.map(({ hash }) => hash))
}

/**
 * What has changed since the last look, in at most five statements however many subscriptions there are. With no
 * `news`, anything may have.
 */
export async function readNews(
  db: Db,
  last: Bookmark | undefined,
  watches: readonly Watch[],
): Promise<{ bookmark: Bookmark; news?: News }> {
  const { bookmark, changes: written } = await readJournal(db, last)
  if (!last || bookmark.at.getTime() - last.at.getTime() > MAX_GAP_MS) return { bookmark }
  const showsFinality = watches.some(({ names }) => names.has('final'))
  const changes = [...written, ...(showsFinality ? await readFinalized(db, last, bookmark) : [])]
  if (changes.length >= MAX_CHANGES) return { bookmark }

  const [lobbies, tournaments] = [new Map<bigint, Set<string>>(), new Map<bigint, Set<string>>()]
  const shared = new Set<string>()
  for (const { source, lobbyId, tournamentId } of changes) {
    const [changed, id] = lobbyId === null ? [tournaments, tournamentId] : [lobbies, lobbyId]
    if (id === null) shared.add(source)
    else changed.set(id, (changed.get(id) ?? new Set<string>()).add(source))
  }
  const tournamentOf = await readTournamentsOf(db, [...lobbies.keys()], changes.length > 0 ? watches : [])
  const facts = await readFacts(db, [...lobbies.keys()], watches)
  const indexed = await readIndexed(
    db,
    watches.flatMap(({ hash }) => hash ?? []),
  )
  return { bookmark, news: { lobbies, tournaments, tournamentOf, shared, facts, indexed } }
}
