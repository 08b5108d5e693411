import { sql } from 'kysely'
import { zeroAddress } from 'viem'
import type { Db } from '../../db/connect.js'
import type { ObservationRow, WaitRow } from '../../db/tables.js'
import type { Wait } from '../../engine/index.js'
import { groupByLobby } from '../groupByLobby.js'
import { idArray } from './idArray.js'

export type Observation = ObservationRow & { waits: Wait[] }

type Joined = ObservationRow & (WaitRow | { kind: null })

function toWait({ kind, actor, subject, dueAt, forfeitAt }: WaitRow): Wait {
  return { kind, subject, actor: actor ?? zeroAddress, dueAt: dueAt ?? 0n, forfeitAt: forfeitAt ?? 0n }
}

/** Each lobby's observation, if it has one. One statement reads it with its waits, so both are about one state. */
export async function loadObservations(db: Db, ids: readonly bigint[]): Promise<(Observation | undefined)[]> {
  const { rows } = await sql<Joined>`
    select * from observations left join waits using (lobby_id)
    where lobby_id = any(${idArray(ids)}) order by lobby_id, index`.execute(db)
  return groupByLobby(ids, rows).map((group) => {
    if (!group[0]) return undefined
    const { lobbyId, pending, stateDigest, problem, calledState } = group[0]
    const waits = group.flatMap((row) => (row.kind ? toWait(row) : []))
    return { lobbyId, pending, stateDigest, problem, calledState, waits }
  })
}
