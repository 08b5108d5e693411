import { type RawBuilder, sql } from 'kysely'
import { roleOfKey } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import { NO_LOBBY } from '../duty.js'
import { inTurn } from './inTurn.js'

/** Sending waits while a page is deleted. */
const ROWS_PER_PAGE = 500

/** `key` rises with `writtenAt`, so a pass ends at the first page that has nothing old. */
type Table = { name: string; key: string; writtenAt: string; isSpare: RawBuilder<boolean> }

/** No reorg can take this event back. */
const isFinal = (position: string): RawBuilder<boolean> =>
  sql`(select block_number from events where position = ${sql.ref(position)}) <= (select finalized_block from chain)`

// An end must be seen, and not inferred from a missing row: a rebuild empties the read models for a while.
const isWoundUp = (column: string): RawBuilder<boolean> => sql`(${sql.ref(column)} is null or exists (
  select from tournaments where id = ${sql.ref(column)} and ended_at is not null and held = 0 and escrowed = 0
    and ${isFinal('tournaments.position')}))`

const isUnfinal = sql`status in ('PENDING', 'MINED')`

/** Duties come first, and take their attempts with them. A lobby's and a tournament's budgets are sums of those. */
const tablesFor = (cutoff: RawBuilder<Date>): Table[] => [
  {
    name: 'duties',
    key: 'number',
    writtenAt: 'opened_at',
    isSpare: sql`closed_at < ${cutoff} and ${isWoundUp('duties.tournament_id')}
      and (lobby_id = ${NO_LOBBY} and duties.tournament_id is not null or exists (
        select from lobbies where id = duties.lobby_id and phase in ('RESOLVED', 'CANCELLED') and held = 0
          and ${isFinal('lobbies.position')}))
      and not exists (
        select from duty_attempts attempt where duty_id = duties.id and (not ${isWoundUp('attempt.tournament_id')}
          or exists (select from keeper_transactions where id = transaction_id and ${isUnfinal})))`,
  },
  {
    name: 'keeper_transactions',
    key: 'id',
    writtenAt: 'created_at',
    isSpare: sql`created_at < ${cutoff} and not ${isUnfinal} and ${roleOfKey('sender')} = 'KEEPER'
      and not exists (select from duty_attempts where transaction_id = keeper_transactions.id)`,
  },
]

/**
 * Returns the step that deletes one page of the records that are older than `days`, and that no budget, nonce or open
 * duty needs. It says whether its pass has more to do.
 */
export function createPruner(db: Db, days: number, rowsPerPage = ROWS_PER_PAGE): () => Promise<boolean> {
  const cutoff = sql<Date>`now() - make_interval(days => ${days})`
  const tables = tablesFor(cutoff)
  let place = { index: 0, after: 0n }

  return async () => {
    const { index, after } = place
    const { name, key, writtenAt, isSpare } = tables[index] as Table
    const [table, column] = [sql.table(name), sql.ref(key)]
    const { rows } = await sql<{ last: bigint | null }>`
      select max(${column}) filter (where ${sql.ref(writtenAt)} < ${cutoff}) as last from (
        select ${column}, ${sql.ref(writtenAt)} from ${table} where ${column} > ${after} order by 1 limit ${rowsPerPage}
      ) as page`.execute(db)
    const last = rows[0]?.last
    if (!last) {
      place = { index: (index + 1) % tables.length, after: 0n }
      return place.index > 0
    }
    const prune = sql`delete from ${table} where ${column} > ${after} and ${column} <= ${last} and ${isSpare}`
    await inTurn(db, (tx) => prune.execute(tx))
    place = { index, after: last }
    return true
  }
}
