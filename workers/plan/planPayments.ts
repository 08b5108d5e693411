import { type RawBuilder, sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Action, Duty, GameIdentity, Task } from '../duty.js'
import { type Policies, policyOf } from '../policy/policyOf.js'
import { whyLeft } from '../policy/whyLeft.js'

type Kind = 'claim' | 'payout' | 'refund'
type Owed = GameIdentity &
  Pick<Duty, 'id' | 'lobbyId' | 'token' | 'amount' | 'rank'> & {
    kind: Kind
    player: Address
    claimId: Hex
    hasMore: boolean
  }

/** A crowded lobby has this many payments under way at a time. */
export const PAYMENTS_PER_LOBBY = 400

const reasons: Record<Kind, string> = {
  claim: 'The game quotes these winnings, and nobody had claimed them.',
  payout: 'The payout was parked when the lobby resolved.',
  refund: 'The lobby was cancelled, and this stake had not been returned.',
}

/** Every payment that these lobbies owe and that we know how to make, under the id of its duty. */
export const owedPayments = (lobbyIds: readonly bigint[]): RawBuilder<unknown> => sql`
  with ended as (
    select * from lobbies where id = any(${lobbyIds}::bigint[]) and phase in ('CANCELLED', 'RESOLVED') and held > 0
  )
  select concat_ws('-', 'lobby', ended.id, substr(state_digest, 3, 16), kind, what) collate "default" as id,
    ended.id as lobby_id, game, token, kind, player, amount, what as claim_id
  from ended, lateral (
    select 'refund' as kind, address as player, total_stake as amount, address::text as what
    from participants where lobby_id = ended.id and phase = 'CANCELLED' and not refunded and total_stake > 0
    union all
    select 'payout', winner, held, winner::text from settlements where lobby_id = ended.id and ended.mode = 'IMMEDIATE'
    union all
    select 'claim', recipient, amount, claim_id collate "default"
    from claim_quotes quote join observations using (lobby_id)
    where lobby_id = ended.id and not pending
      and not exists (select from claims where lobby_id = quote.lobby_id and claim_id = quote.claim_id)
  ) as payment`

export type Payments = {
  duties: Duty[]
  /** The lobbies that owe more than these and those that are under way. */
  crowded: Set<bigint>
}

/** Plans these lobbies' next winnings, parked payouts and refunds. `isDry` plans as if none had a record. */
export async function planPayments(
  planner: Policies & { db: Db; isDry?: boolean },
  lobbyIds: readonly bigint[],
): Promise<Payments> {
  // The first past the limit is read too, only to learn that it exists.
  const { rows } = await sql<Owed>`
    with open as (
      select id, lobby_id, status from duties
      where lobby_id = any(${lobbyIds}::bigint[]) and closed_at is null and ${!planner.isDry}
    ), under_way as (
      select lobby_id, count(*) as taken from open where status in ('DUE', 'SENT', 'OVER_BUDGET') group by lobby_id
    ), queued as (
      select owed.*, coalesce(taken, 0) as taken, row_number() over (partition by lobby_id order by amount desc, id) as place
      from (${owedPayments(lobbyIds)}) as owed left join under_way using (lobby_id)
      where id not in (select id from open)
    )
    select id, lobby_id, token, kind, player, amount, claim_id, game as address, rules_id, rules_version,
      (taken + place - 1)::int as rank, taken + place > ${PAYMENTS_PER_LOBBY} as has_more
    from queued left join games on address = game
    where place <= greatest(${PAYMENTS_PER_LOBBY} - taken, 0) + 1`.execute(planner.db)

  const duties = rows
    .filter(({ hasMore }) => !hasMore)
    .map(({ id, lobbyId, token, amount, rank, kind, player, claimId, address, rulesId, rulesVersion }): Duty => {
      const game = { address, rulesId, rulesVersion }
      const action: Action = kind === 'claim' ? { kind, player, claimId } : { kind, player }
      const left = whyLeft(kind, policyOf(planner, game), { token, amount })
      const task: Task = { actions: [action], purse: 'PAYMENTS' }
      return { id, lobbyId, lane: 'PAYMENT', game, token, amount, why: reasons[kind], task, rank, isGuess: false, left }
    })
  return { duties, crowded: new Set(rows.flatMap(({ hasMore, lobbyId }) => (hasMore ? [lobbyId] : []))) }
}
