import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Action, Duty } from '../duty.js'

type Owed = { id: string; lobbyId: bigint; kind: 'claim' | 'payout' | 'refund'; player: Address; claimId: Hex }

const PAYMENTS_PER_PLAN = 200

/** Every payment that is owed and that we know how to make, under the id of its duty. */
export const owedPayments = sql`
  with owed as (
    select id as lobby_id, state_digest, 'refund' as kind, address as player, address::text as what
    from lobbies join participants on lobby_id = id
    where phase = 'CANCELLED' and held > 0 and not refunded and total_stake > 0
    union all
    select id, state_digest, 'payout', winner, winner::text
    from lobbies join settlements on lobby_id = id
    where phase = 'RESOLVED' and held > 0 and lobbies.mode = 'IMMEDIATE'
    union all
    select lobby_id, state_digest, 'claim', recipient, claim_id collate "default"
    from claim_quotes quote join observations using (lobby_id)
    where not pending
      and not exists (select from claims where lobby_id = quote.lobby_id and claim_id = quote.claim_id)
  )
  select concat_ws('-', 'lobby', lobby_id, substr(state_digest, 3, 16), kind, what) collate "default" as id,
    lobby_id, kind, player, what as claim_id
  from owed`

/** Plans winnings, parked payouts and refunds. Those in backoff are left out here, so that they crowd out no others. */
export async function planPayments(db: Db): Promise<Duty[]> {
  const { rows } = await sql<Owed>`
    select * from (${owedPayments}) as owed
    where not exists (select from duties where duties.id = owed.id and retry_at > now())
    limit ${PAYMENTS_PER_PLAN}`.execute(db)

  return rows.map(({ id, lobbyId, kind, player, claimId }) => {
    const action: Action = kind === 'claim' ? { kind, player, claimId } : { kind, player }
    return { id, jobId: id, lobbyId: String(lobbyId), actions: [action] }
  })
}
