import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Duty, GameIdentity } from '../duty.js'
import { mayMove } from '../plan/mayMove.js'
import type { KeeperPolicy } from '../policy/keeperPolicy.js'
import { type Policies, policyOf } from '../policy/policyOf.js'
import { whyLeft } from '../policy/whyLeft.js'

/** A duty as a worker needs it. */
export type OpenDuty = Pick<Duty, 'id' | 'lobbyId' | 'game' | 'task'> & {
  policy: KeeperPolicy
  /** Its last call failed on chain, so its next is estimated by itself. */
  hasFailed?: boolean
  /** The transaction that has done it already, if it is due all the same. */
  doneIn?: Hex | null
  /** Why this worker's policy forbids it. A job or a transaction can outlive the policy that planned it. */
  left?: string | undefined
}

/** The journal's last id. Whatever is entered later may have raced with what is read after this. */
export async function readMark(db: Db): Promise<bigint> {
  const { rows } = await sql<{ id: bigint }>`select coalesce(max(id), 0) as id from keeper_transactions`.execute(db)
  return rows[0]?.id ?? 0n
}

/**
 * Those of a job's duties that are still to be done. Their backoff is the planner's concern, and so an operator's
 * retry of the job passes it by.
 */
export async function loadDuties(loader: Policies & { db: Db }, ids: readonly string[]): Promise<OpenDuty[]> {
  const { rows } = await sql<Omit<OpenDuty, 'game' | 'policy'> & GameIdentity & Pick<Duty, 'token' | 'amount'>>`
    select id, lobby_id, task, token, amount, game as address, rules_id, rules_version,
      status = 'FAILED' and gas_used > 0 as has_failed, case when status = 'DONE' then transaction_hash end as done_in
    from duties left join games on games.address = game
    where id = any(${ids}::text[]) and closed_at is null and retry_at is not null and status <> 'SENT'
      and (status <> 'DONE' or retry_at <= now())
      and (lane = 'PAYMENT' or ${mayMove})
    order by array_position(${ids}::text[], id)`.execute(loader.db)

  const moved = new Set<bigint>()
  return rows.flatMap(({ address, rulesId, rulesVersion, token, amount, ...duty }) => {
    const game = { address, rulesId, rulesVersion }
    const policy = policyOf(loader, game)
    const stakes = { token, amount, isOfTournament: duty.task.tournamentId !== undefined }
    const left = duty.task.actions.map(({ kind }) => whyLeft(kind, policy, stakes)).find(Boolean)
    if (moved.has(duty.lobbyId)) return []
    if (duty.task.step !== undefined) moved.add(duty.lobbyId)
    return [{ ...duty, game, policy, left }]
  })
}
