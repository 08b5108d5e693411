import { sql } from 'kysely'
import type { DutyAttemptRow } from '../../db/keeperTables.js'
import type { List } from '../paging/list.js'

export type ListedAttempt = Omit<DutyAttemptRow, 'id'> & { id: bigint; dutyNumber: bigint }

export const dutyAttempts: List<ListedAttempt> = {
  name: 'attempts',
  rows: sql`select attempt.*, number as duty_number from duty_attempts attempt join duties on duties.id = duty_id`,
  key: [{ column: 'id', type: 'int8' }],
}
