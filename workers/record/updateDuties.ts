import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Lane } from '../../db/keeperTables.js'
import { notify } from '../../db/notifications.js'
import { type Outcome, playerOf } from '../duty.js'
import { asRows } from './asRows.js'
import { restSeconds } from './restSeconds.js'

/** An outcome as it was stored, with its duty's failed tries in a row. */
export type Recorded = Outcome & { lobbyId: bigint; attempts: number; transactionHash: Hex | undefined }

/** The transaction that outcomes are of. With none, they sent nothing. */
export type Origin = { id: bigint; hash: Hex; isMined: boolean }

type Earlier = {
  id: string
  lobbyId: bigint
  lane: Lane
  attempts: number
  probeSeconds: number | null
  timesDone: number
}

/** The duties that these outcomes may speak for: a try that sent nothing says less than a transaction, and an older transaction less than a newer. */
async function readEarlier(tx: Db, ids: readonly string[], origin: Origin | undefined): Promise<Earlier[]> {
  const isLatestWord = origin
    ? sql`not exists (select from duty_attempts where duty_id = duties.id and transaction_id > ${origin.id})`
    : sql`status <> 'SENT'`
  const { rows } = await sql<Earlier>`
    select id, lobby_id, lane, attempts, (task ->> 'probeSeconds')::int as probe_seconds,
      (select count(*)::int from duty_attempts where duty_id = duties.id and status = 'DONE') as times_done
    from duties where id = any(${ids}::text[]) and ${isLatestWord}`.execute(tx)
  return rows
}

function attemptsAfter({ status, isRoutine }: Outcome, { attempts, lane, timesDone }: Earlier): number {
  if (status === 'SENT') return attempts
  if (isRoutine || (lane === 'PROBE' && (status === 'REFUSED' || status === 'DONE'))) return 0
  // A duty that is done twice has cost gas for nothing. A reorg does not count: it takes back the first time.
  return status === 'DONE' ? Math.max(timesDone - 1, 0) : attempts + 1
}

const columns = {
  duty: 'text',
  to_status: 'text',
  to_kind: 'text',
  to_player: 'text',
  to_reason: 'text',
  tries: 'int',
  rest: 'int',
}

/** Stores outcomes as their duties' last results, with when each may be tried again. Write their attempts first. */
export async function updateDuties(tx: Db, outcomes: readonly Outcome[], origin?: Origin): Promise<Recorded[]> {
  if (outcomes.length === 0) return []
  const ids = outcomes.map(({ dutyId }) => dutyId)
  const earlier = new Map((await readEarlier(tx, ids, origin)).map((row) => [row.id, row]))
  const updates = outcomes.flatMap((outcome) => {
    const duty = earlier.get(outcome.dutyId)
    if (!duty) return []
    const { status } = outcome
    const attempts = attemptsAfter(outcome, duty)
    const backoff = restSeconds({ status, lane: duty.lane, hasCost: origin?.isMined ?? false }, attempts)
    const rest = status === 'SENT' ? null : Math.max(backoff, status === 'DONE' ? 0 : (duty.probeSeconds ?? 0))
    return [{ ...outcome, lobbyId: duty.lobbyId, attempts, rest, transactionHash: origin?.hash }]
  })
  const rows = updates.map(({ dutyId, status, action, reason, attempts, rest }) => ({
    duty: dutyId,
    to_status: status,
    to_kind: action.kind,
    to_player: playerOf(action),
    to_reason: reason,
    tries: attempts,
    rest,
  }))
  // If the indexer is slow, a done duty is tried once more and refused. That is no reason to forget it.
  const unlessDone = (column: string) => sql`${sql.ref(column)} =
    case when status = 'DONE' and to_status = 'REFUSED' and lane <> 'PROBE' then ${sql.ref(column)}::text else ${sql.ref(`to_${column}`)} end`
  await sql`
    update duties set ${sql.join(['status', 'kind', 'player', 'reason'].map(unlessDone))},
      attempts = tries, retry_at = now() + make_interval(secs => rest), updated_at = now(), job_id = null,
      transaction_hash = coalesce(${origin?.hash ?? null}, transaction_hash)
    from ${asRows(rows, 'outcome', columns)} where id = duty and id = any(${ids}::text[])`.execute(tx)
  await notify(tx, 'keeper')
  return updates
}

/** Records tries that sent nothing. */
export async function recordUnsent(tx: Db, outcomes: readonly Outcome[]): Promise<Recorded[]> {
  if (outcomes.length === 0) return []
  const rows = outcomes.map(({ dutyId, action, status, reason }) => ({
    duty: dutyId,
    kind: action.kind,
    status,
    reason,
  }))
  await sql`
    insert into duty_attempts as old (duty_id, lobby_id, kind, status, reason)
    select duty, (select lobby_id from duties where id = duty), kind, status, reason
    from ${asRows(rows, 'outcome', { duty: 'text', kind: 'text', status: 'text', reason: 'text' })}
    on conflict (duty_id, status, md5(reason)) where transaction_id is null
      do update set repeats = old.repeats + 1, attempted_at = now()`.execute(tx)
  return updateDuties(tx, outcomes)
}
