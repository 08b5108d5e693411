import type { ColumnType, Generated } from 'kysely'
import type { Json } from '../engine/index.js'
import type { RunEvent, RunRow } from '../engine/replay/seatRun.js'

type JsonColumn = ColumnType<Json, string, string>

/** What the previews write of a run. The replay leaves these alone until it refolds the lobby. */
type Previewed = {
  previewed: Generated<bigint | null>
  previewedAt: Generated<Date | null>
  previewProblem: Generated<string | null>
  turnAt: Generated<Date>
}

export type RunTables = {
  runs: Omit<RunRow, 'run'> & { run: JsonColumn } & Previewed
  runEvents: Omit<RunEvent, 'fields'> & { fields: JsonColumn }
}
