import { type RawBuilder, sql } from 'kysely'
import { failingDuties } from '../../db/failingDuties.js'
import type { DutyRow } from '../../db/keeperTables.js'
import { spellDutyKind } from '../../db/tournamentDutyKinds.js'
import { fitsInt8 } from '../fitsInt8.js'
import type { DutyFilter } from '../generated/resolvers.js'
import { limits } from '../limits/limits.js'
import type { List } from '../paging/list.js'

export type ListedDuty = Omit<DutyRow, 'number' | 'task' | 'game' | 'rank' | 'isGuess' | 'attempts' | 'jobId'> & {
  number: bigint
}

const columns = sql`
  id, number, lobby_id, tournament_id, lane, kind, why, token, amount, player, status, reason, transaction_hash, gas_used, gas_cost,
  opened_at, retry_at, updated_at, closed_at`

const dutyList = (name: string, source: RawBuilder<unknown>): List<ListedDuty> => ({
  name,
  rows: sql`select ${columns} from ${source}`,
  key: [{ column: 'number', type: 'int8' }],
})

export const lobbyDuties = dutyList('duties', sql`duties`)

export const failures: List<ListedDuty> = { ...dutyList('failures', sql`(${failingDuties}) duty`), descending: true }

export function listDuties({ lobbyId, tournamentId, status, kind, isOpen }: DutyFilter): List<ListedDuty> {
  const conditions = [sql`true`]
  if (typeof lobbyId === 'bigint') conditions.push(fitsInt8(lobbyId) ? sql`lobby_id = ${lobbyId}` : sql`false`)
  if (typeof tournamentId === 'bigint') {
    conditions.push(fitsInt8(tournamentId) ? sql`tournament_id = ${tournamentId}` : sql`false`)
  }
  if (status) conditions.push(sql`status = ${status}`)
  if (typeof kind === 'string') {
    const name = spellDutyKind(kind)
    conditions.push(/^\w+$/.test(name) ? sql`kind = ${name}` : sql`false`)
  }
  if (typeof isOpen === 'boolean') conditions.push(isOpen ? sql`closed_at is null` : sql`closed_at is not null`)
  const source = sql`duties where ${sql.join(conditions, sql` and `)}`
  return { ...dutyList('duties', source), descending: true, maxCount: limits.dutiesCounted }
}
