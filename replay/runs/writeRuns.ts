import { sql } from 'kysely'
import { bulkInsert, type Statement, together } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import type { Match } from '../../engine/index.js'
import type { RunEvent, RunRow } from '../../engine/replay/seatRun.js'

const upsertRuns = bulkInsert<RunRow>(
  'runs',
  {
    lobbyId: 'int8',
    seat: 'int4',
    position: 'int8',
    player: 'text',
    packets: 'int4',
    fold: 'ascii',
    result: 'ascii',
    run: 'jsonb',
    score: 'int8',
    ending: 'text',
    previewDue: 'int8',
  },
  ['lobbyId', 'seat'],
)

const insertRunEvents = bulkInsert<RunEvent>('run_events', {
  lobbyId: 'int8',
  position: 'int8',
  index: 'int4',
  seat: 'int4',
  packet: 'int4',
  instruction: 'int4',
  kind: 'text',
  fields: 'jsonb',
})

/** Stores the runs that have changed since a position, and their events. A batch with none costs no statement. */
export function writeRuns(
  matches: readonly Match[],
  events: readonly RunEvent[],
  after: bigint,
): Statement | undefined {
  const rows = matches.flatMap(({ runs = [] }) =>
    runs.flatMap((run) => (run.snapshot && run.position > after ? { ...run, ...run.snapshot } : [])),
  )
  return together([upsertRuns(rows), insertRunEvents(events)])
}

/** Puts back the verdict of those lobbies in which a preview or a proof showed what the replay cannot know of, and names them. */
export async function keepDiverged(tx: Db, lobbyIds: readonly bigint[]): Promise<bigint[]> {
  if (lobbyIds.length === 0) return []
  const { rows } = await sql<{ lobbyId: bigint }>`
    update replays set status = 'DIVERGED'
    where ${lobbiesIn(lobbyIds)('lobby_id')} and exists (
      select from replay_divergences where lobby_id = replays.lobby_id and resolved_at is null and tournament_id is null
    ) returning lobby_id`.execute(tx)
  return rows.map(({ lobbyId }) => lobbyId)
}
