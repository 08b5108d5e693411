import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { StuckKind } from '../../db/tables.js'
import { NO_RANDOMNESS_KEY } from '../perform/prepareCall.js'
import type { Plan } from '../plan/createPlanner.js'
import type { IdleLobby } from '../plan/loadIdleLobbies.js'
import { owedPayments } from '../plan/planPayments.js'
import { TRIES_BEFORE_WARNING } from '../restSeconds.js'

export type Stuck = { lobbyId: bigint; stateDigest: Hex; kind: StuckKind; reason: string }

/** Why a match in play has no deadline, if it has also been silent for too long. */
export function whyNoWayOn(idle: IdleLobby, now: bigint): string | undefined {
  const { lobby, policy, promisedAt, hasLiveness, problem } = idle
  const isInPlay = lobby.phase === 'IN_PROGRESS' || lobby.phase === 'WAITING_PLAYER_ACTION'
  if (!isInPlay || promisedAt !== undefined || now < lobby.changedAt + BigInt(policy.stuckAfterSeconds))
    return undefined
  const cause = problem ?? (hasLiveness ? 'Its game names no deadline.' : 'Its game has no liveness view.')
  return `Nobody has moved for at least ${policy.stuckAfterSeconds} s. ${cause}`
}

/**
 * Lobbies whose due call keeps failing. Randomness that is another's to deliver is no failure, nor is a refusal before
 * the time that the engine names, or at a time that was only our guess.
 */
async function findRefused(db: Db, moves: Plan['moves']): Promise<Stuck[]> {
  const due = moves.filter(({ probeSeconds }) => probeSeconds === undefined)
  const { rows } = await sql<Stuck>`
    with failing as (
      select duties.* from unnest(${due.map(({ lobbyId }) => lobbyId)}::bigint[], ${due.map(({ jobId }) => jobId)}::text[])
        as move (lobby_id, job_id) join duties using (lobby_id)
      where starts_with(id, job_id) and reason is distinct from ${NO_RANDOMNESS_KEY}
        and not (id like '%-early' and status = 'REFUSED')
      union all select duties.* from (${owedPayments}) as owed join duties using (id)
    )
    select distinct on (lobby_id) lobby_id, state_digest, 'REFUSED' as kind,
      concat('The ', kind, coalesce(' for ' || player, ''), ' keeps failing: ',
        coalesce(reason, 'It is mined, and the log shows no change')) as reason
    from failing join lobbies on lobbies.id = lobby_id
    where attempts >= ${TRIES_BEFORE_WARNING} and held > 0
    order by lobby_id, failing.id desc`.execute(db)
  return rows
}

/** Resolved lobbies that hold more than all the claims that we know of. */
async function findUnclaimable(db: Db): Promise<Stuck[]> {
  const { rows } = await sql<Stuck>`
    select id as lobby_id, lobbies.state_digest, 'UNCLAIMABLE' as kind,
      concat('No claim is quoted for ', held - quoted, ' of its pot, under any recipient''s or participant''s address.') as reason
    from lobbies join observations on lobby_id = id, lateral (
      select coalesce(sum(amount), 0) as quoted from claim_quotes quote
      where lobby_id = id and not exists (select from claims where lobby_id = id and claim_id = quote.claim_id)
    ) as unpaid
    where phase = 'RESOLVED' and held > 0 and not pending and held > quoted`.execute(db)
  return rows
}

/** The lobbies that hold money which the keeper can neither move nor pay out, each with one reason. */
export async function findStuck(db: Db, { moves, idle, time }: Plan): Promise<Stuck[]> {
  const silent = idle.flatMap((one): Stuck[] => {
    const reason = whyNoWayOn(one, time.next)
    return reason ? [{ lobbyId: one.lobby.id, stateDigest: one.lobby.stateDigest, kind: 'NO_WAY_ON', reason }] : []
  })
  const found = [...(await findRefused(db, moves)), ...(await findUnclaimable(db)), ...silent]
  return [...new Map(found.map((stuck) => [stuck.lobbyId, stuck])).values()]
}
