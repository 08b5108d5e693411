import { type RawBuilder, sql } from 'kysely'
import type { Db } from './connect.js'
import type { CursorName } from './tables.js'

export type Takeback = {
  reader: CursorName
  revision: bigint
  lobbyIds: readonly bigint[]
  tournamentIds: readonly bigint[]
  to: bigint
}

/** The `account`s that have a part in the row `lobby`. */
export const accountsOfLobby: RawBuilder<unknown> = sql`(
  select address::text as account from participants where lobby_id = lobby.id
  union select address::text from invitees where lobby_id = lobby.id
  union select actor::text from waits where lobby_id = lobby.id and actor is not null
  union select recipient::text from claim_quotes where lobby_id = lobby.id
  union select recipient::text from claims where lobby_id = lobby.id
  union select winner::text from settlements where lobby_id = lobby.id and winner is not null
  union select unnest(recipients) from steps where lobby_id = lobby.id and step = lobby.step
)`

/** The id of the tournament whose draw or match the row `lobby` is. */
export const tournamentOfLobby: RawBuilder<bigint | null> = sql`coalesce(
  (select tournament_id from tournament_lobbies where lobby_id = lobby.id),
  (select tournament.id from tournaments tournament where draw_lobby_id = lobby.id limit 1)
)`

async function recordLobbies(tx: Db, { reader, revision, lobbyIds, tournamentIds, to }: Takeback): Promise<void> {
  await sql`
    insert into takebacks (reader, revision, lobby_id, game, token, opener, key, opened_at, phases, accounts, tournament_id)
    select ${reader}::text, ${revision}::int8, id, game, token, opener, key, opened_at,
      array(
        select lobby.phase
        union select phase from steps where lobby_id = lobby.id and position > ${to}
        union select coalesce(
          (select phase from steps where lobby_id = lobby.id and position <= ${to} order by step desc limit 1),
          'WAITING_FOR_PLAYERS'
        )
      ),
      array(select account from ${accountsOfLobby} accounts), ${tournamentOfLobby}
    from lobbies lobby where id = any(${lobbyIds}::int8[])`.execute(tx)
  await sql`
    insert into takebacks (reader, revision, tournament_id, game, token, accounts)
    select ${reader}::text, ${revision}::int8, id, game, token,
      array(select player::text from tournament_entrants where tournament_id = id)
    from tournaments where id = any(${tournamentIds}::int8[])`.execute(tx)
  await sql`
    insert into takebacks (reader, revision)
    select ${reader}::text, ${revision}::int8 where exists (select from listings where position > ${to})`.execute(tx)
}

/** The projection may already have dropped the lobby or tournament, and then only its own takeback knows the game. */
async function recordDivergences(tx: Db, { reader, revision, lobbyIds, tournamentIds, to }: Takeback): Promise<void> {
  await sql`
    with lost as (
      select position, kind, lobby_id, tournament_id from replay_divergences
      where position > ${to}
        and (tournament_id is null and lobby_id = any(${lobbyIds}::int8[]) or tournament_id = any(${tournamentIds}::int8[]))
    ), forgotten as (
      update finds set fingerprint = null where (position, kind) in (select position, kind from lost)
    )
    insert into takebacks (reader, revision, lobby_id, game, kinds)
    select ${reader}::text, ${revision}::int8, lobby_id,
      coalesce(
        (select game from tournaments where id = lost.tournament_id),
        (select game from takebacks where tournament_id = lost.tournament_id and lobby_id is null order by revision desc limit 1),
        (select game from lobbies where id = lost.lobby_id),
        (select game from takebacks where reader = 'projection' and lobby_id = lost.lobby_id order by revision desc limit 1)
      ),
      array_agg(distinct kind)
    from lost group by lobby_id, tournament_id`.execute(tx)
}

/** Notes what a reader is about to take back. It shares the rewind's transaction, so both are seen or neither. */
export function recordTakeback(tx: Db, takeback: Takeback): Promise<void> {
  return (takeback.reader === 'projection' ? recordLobbies : recordDivergences)(tx, takeback)
}
