import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { RunEvent } from '../../engine/replay/seatRun.js'
import { checkSeat } from '../checkSeat.js'
import { isUncut } from '../loaders/loadRuns.js'
import type { Connection, PageArgs } from '../paging/createConnection.js'
import { createLobbyPager, type Pager } from '../paging/createPager.js'
import type { List } from '../paging/list.js'

type Filter = { seat?: number | null; kind?: string | null }

export function listRunEvents({ seat, kind }: Filter): List<RunEvent> {
  checkSeat(seat)
  const conditions = [isUncut]
  if (typeof seat === 'number') conditions.push(sql`seat = ${seat}`)
  // PostgreSQL's text cannot hold NUL, so no kind has one.
  if (kind) conditions.push(kind.includes('\0') ? sql`false` : sql`upper(kind) = upper(${kind.trim()})`)
  return {
    name: 'runEvents',
    rows: sql`select * from run_events where ${sql.join(conditions, sql` and `)}`,
    key: [
      { column: 'position', type: 'int8' },
      { column: 'index', type: 'int8' },
    ],
  }
}

/** For one request. Lobbies that ask with the same filter share their statements. */
export function createRunEventPager(db: Db): (lobbyId: bigint, args: Filter & PageArgs) => Connection<RunEvent> {
  const pagers = new Map<string, Pager<RunEvent>>()
  return (lobbyId, args) => {
    const key = JSON.stringify([args.seat, args.kind])
    const pager = pagers.get(key) ?? createLobbyPager(db, listRunEvents(args))
    pagers.set(key, pager)
    return pager(lobbyId, args)
  }
}
