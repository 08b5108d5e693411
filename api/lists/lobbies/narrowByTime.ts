import { sql } from 'kysely'
import type { Context } from '../../createContext.js'
import type { LobbyFilter } from '../../generated/resolvers.js'
import { asTime } from './lobbyConditions.js'
import type { Search } from './selectLobbies.js'

/**
 * Our hub numbers its lobbies as they open, so a stretch of time is a stretch of ids, which every index by id can seek.
 * Another hub promises no such thing.
 */
export async function narrowByTime(filter: LobbyFilter, { db, syncStatus }: Context): Promise<Search> {
  const { openedFrom = null, openedTo = null, ...rest } = filter
  if ((openedFrom === null && openedTo === null) || (await syncStatus())?.adapter !== null) return { filter }
  const { rows } = await sql<{ fromId: bigint | null; toId: bigint | null }>`
    select
      (select id from lobbies where opened_at >= ${asTime(openedFrom ?? 0n)} order by opened_at, id limit 1) as from_id,
      (
        select id from lobbies where opened_at <= ${asTime(openedTo ?? 2n ** 63n)}
        order by opened_at desc, id desc limit 1
      ) as to_id`.execute(db)
  const { fromId = null, toId = null } = rows[0] ?? {}
  return fromId === null || toId === null ? { filter: { phases: [] } } : { filter: rest, fromId, toId }
}
