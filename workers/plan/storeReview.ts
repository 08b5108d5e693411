import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { type Duty, playerOf } from '../duty.js'
import { asRows } from '../record/asRows.js'
import { type Stuck, storeStuck } from '../stuck/storeStuck.js'
import type { Review } from './createReviewer.js'
import { owedPayments } from './planPayments.js'

/** A lobby's row in the agenda, as it was before the lobby was read. */
export type AgendaEntry = { lobbyId: bigint; revision: bigint }

const dutyColumns = {
  id: 'text',
  lobby_id: 'bigint',
  lane: 'text',
  kind: 'text',
  player: 'text',
  why: 'text',
  task: 'jsonb',
  game: 'text',
  token: 'text',
  amount: 'numeric',
  rank: 'int',
  is_guess: 'boolean',
  reason: 'text',
}

/** A duty that was tried keeps its result and its backoff, unless the try was only a guess or the policy has changed. */
const startsAfresh = sql`old.status <> 'SENT' and (
  old.status = 'MOOT' and old.closed_at is not null or old.retry_at is null or excluded.retry_at is null
  or old.status = 'REFUSED' and old.is_guess and not excluded.is_guess)`

async function openDuties(tx: Db, duties: readonly Duty[]): Promise<void> {
  const rows = duties.map(({ lobbyId, game, isGuess, left, ...duty }) => ({
    ...duty,
    lobby_id: lobbyId,
    kind: duty.task.actions[0].kind,
    player: playerOf(duty.task.actions[0]),
    game: game.address,
    is_guess: isGuess,
    reason: left,
  }))
  const afresh = ['status', 'reason', 'attempts', 'retry_at'].map((name) => sql.ref(name))
  await sql`
    insert into duties as old (${sql.raw(Object.keys(dutyColumns).join())}, status, retry_at, attempts, gas_used, updated_at)
    select duty.*, case when reason is null then 'DUE' else 'LEFT' end, case when reason is null then now() end, 0, 0, now()
    from ${asRows(rows, 'duty', dutyColumns)}
    on conflict (id) do update set
      ${sql.join(afresh.map((it) => sql`${it} = case when ${startsAfresh} then excluded.${it} else old.${it} end`))},
      lane = excluded.lane, why = excluded.why, task = excluded.task, game = excluded.game, token = excluded.token,
      amount = excluded.amount, rank = excluded.rank, is_guess = excluded.is_guess, closed_at = null`.execute(tx)
}

async function closeOthers(tx: Db, lobbyIds: readonly bigint[], duties: readonly Duty[]): Promise<void> {
  const moves = duties.filter(({ lane }) => lane !== 'PAYMENT').map(({ id }) => id)
  await sql`
    update duties set closed_at = now(),
      status = case when status = 'DUE' then 'MOOT' else status end,
      reason = case when status = 'DUE' then 'Someone else acted first, or the lobby changed' else reason end
    where lobby_id = any(${lobbyIds}::bigint[]) and closed_at is null and task is not null
      and id not in (select unnest(${moves}::text[]) union all select id from (${owedPayments(lobbyIds)}) as owed)`.execute(
    tx,
  )
}

/** A row that the indexer has locked or changed since is left due, and waiting for it could deadlock. */
async function reschedule(tx: Db, entries: readonly AgendaEntry[], nextAt: Review['nextAt']): Promise<void> {
  const rows = entries.map(({ lobbyId, revision }) => ({ id: lobbyId, seen: revision, next_at: nextAt.get(lobbyId) }))
  await sql`
    with unchanged as (
      select id, next_at, not exists (
        select from lobbies where lobbies.id = entry.id and (held > 0 or phase not in ('RESOLVED', 'CANCELLED'))
      ) as is_over
      from agenda join ${asRows(rows, 'entry', { id: 'bigint', seen: 'bigint', next_at: 'numeric' })} on lobby_id = id
      where lobby_id = any(${rows.map(({ id }) => id)}::bigint[]) and revision = seen
      for update of agenda skip locked
    ), dropped as (
      delete from agenda using unchanged where lobby_id = id and is_over
    )
    update agenda set due_at = next_at from unchanged
    where lobby_id = id and not is_over and due_at is distinct from next_at`.execute(tx)
}

/** Makes the records of these lobbies agree with a review of them. Returns the lobbies that it newly finds stuck. */
export async function storeReview(tx: Db, entries: readonly AgendaEntry[], review: Review): Promise<Stuck[]> {
  const lobbyIds = entries.map(({ lobbyId }) => lobbyId)
  if (review.duties.length > 0) await openDuties(tx, review.duties)
  await closeOthers(tx, lobbyIds, review.duties)
  const news = await storeStuck(tx, review.stuck, sql`kind <> 'REFUSED' and lobby_id = any(${lobbyIds}::bigint[])`)
  await reschedule(tx, entries, review.nextAt)
  return news
}
