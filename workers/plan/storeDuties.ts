import { type RawBuilder, sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { type Duty, isOfTournament, playerOf } from '../duty.js'
import { asRows } from '../record/asRows.js'

const dutyColumns = {
  id: 'text',
  lobby_id: 'bigint',
  tournament_id: 'bigint',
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

export async function openDuties(tx: Db, duties: readonly Duty[]): Promise<void> {
  if (duties.length === 0) return
  const rows = duties.map(({ lobbyId, game, isGuess, left, ...duty }) => ({
    ...duty,
    lobby_id: lobbyId,
    tournament_id: isOfTournament(duty.task.actions[0]) ? duty.task.tournamentId : null,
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

/** Closes the open duties that meet `where`, as a review of their lobby or tournament no longer has them. */
export async function closeDuties(tx: Db, of: 'lobby' | 'tournament', where: RawBuilder<boolean>): Promise<void> {
  await sql`
    update duties set closed_at = now(),
      status = case when status = 'DUE' then 'MOOT' else status end,
      reason = case when status = 'DUE' then ${`Someone else acted first, or the ${of} changed`} else reason end
    where closed_at is null and task is not null and ${where}`.execute(tx)
}
