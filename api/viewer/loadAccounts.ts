import DataLoader from 'dataloader'
import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Context } from '../createContext.js'
import { perRequest } from '../perRequest.js'
import type { Past, Viewer } from './sources.js'

/** One account's rows in one lobby. `claimed` leaves out a winner's payment as the lobby resolved. */
export type Account = { stake: bigint; refunded: boolean; isInvited: boolean; claimed: bigint; claimIds: Hex[] }

async function loadAccounts(db: Db, viewers: readonly Viewer[]): Promise<Account[]> {
  const [ids, addresses] = [viewers.map(({ lobby }) => lobby.id), viewers.map(({ address }) => address)]
  const { rows } = await sql<Account>`
    select coalesce(total_stake, 0) as stake, coalesce(refunded, false) as refunded, paid.*,
      (select count(*) > 0 from invitees where lobby_id = wanted.id and address = wanted.account) as is_invited
    from unnest(${ids}::int8[], ${addresses}::citext[]) with ordinality wanted (id, account, place)
    left join participants on lobby_id = wanted.id and address = wanted.account
    cross join lateral (
      select coalesce(sum(amount), 0) as claimed,
        coalesce(array_agg(claim_id::text order by position) filter (where claim_id is not null), '{}') as claim_ids
      from claims where lobby_id = wanted.id and recipient = wanted.account
    ) paid
    order by place`.execute(db)
  return rows
}

const accounts = perRequest(
  ({ db }) =>
    new DataLoader((viewers: readonly Viewer[]) => loadAccounts(db, viewers), {
      cacheKeyFn: ({ lobby, address }) => `${lobby.id}:${address}`,
    }),
)

function pastAccount({ address }: Viewer, { ledger, participants, invitees, claims }: Past): Account {
  const { totalStake = 0n, refunded = false } = participants[ledger.participantIndex(address) ?? -1] ?? {}
  const paid = claims.filter(({ recipient }) => recipient === address)
  return {
    stake: totalStake,
    refunded,
    isInvited: invitees.some((invitee) => invitee.address === address),
    claimed: paid.reduce((sum, { amount }) => sum + amount, 0n),
    claimIds: paid.flatMap(({ claimId }) => claimId ?? []),
  }
}

export async function accountOf(viewer: Viewer, context: Context): Promise<Account> {
  return viewer.lobby.past ? pastAccount(viewer, viewer.lobby.past) : accounts(context).load(viewer)
}
