import { type RawBuilder, sql } from 'kysely'
import type { LobbyHeader } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { LobbyFilter, LobbyOrder } from '../generated/resolvers.js'
import { type ListedLobby, listLobbies, lobbyReader } from '../lists/listLobbies.js'
import { findJoinable } from '../lists/lobbies/findJoinable.js'
import type { Range } from '../paging/list.js'
import { selectRange } from '../paging/selectRange.js'
import { lobbyLimits } from '../viewer/lobbyLimits.js'
import { type PlayerList, player } from './createPlayerPager.js'
import { areResultsFinal, finalizedBlock } from './finality.js'
import type { Collectable, PlayerTotal } from './sources.js'

/** The claims that the hub would pay an account now. It refuses one that is larger than what the lobby has left. */
const unpaidClaims = (recipient: RawBuilder<unknown>): RawBuilder<Collectable> => sql`
  select 'CLAIM' as kind, quote.lobby_id, quote.recipient, token, amount, quote.claim_id::text, end_block
  from claim_quotes quote, lateral (
    select token, settlement.block_number as end_block
    from lobbies lobby
      join settlements settlement on settlement.lobby_id = lobby.id
      join observations observation on observation.lobby_id = lobby.id
    where lobby.id = quote.lobby_id and not pending and problem is null and quote.amount <= held
      and not exists (select from claims where lobby_id = quote.lobby_id and claim_id = quote.claim_id)
    offset 0
  ) as lobby
  where quote.recipient = ${recipient}`

// Until it is paid, the last event that such a result counts is the lobby's end.
const refundsAndPayouts = (recipient: RawBuilder<unknown>): RawBuilder<Collectable> => sql`
  select case when resolved_at is null then 'REFUND' else 'PAYOUT' end as kind, lobby_id, address as recipient, token,
    owed as amount, '0x' collate "C" as claim_id, block_number as end_block
  from results where address = ${recipient} and owed > 0`

export const owedTo = (recipient: RawBuilder<unknown>): RawBuilder<Collectable> =>
  sql`${refundsAndPayouts(recipient)} union all ${unpaidClaims(recipient)}`

export const collectables: PlayerList<Collectable> = {
  name: 'collectables',
  rows: owedTo(player),
  key: [
    { column: 'lobbyId', type: 'int8' },
    { column: 'claimId', type: 'text' },
  ],
  descending: true,
  select(range) {
    const page = (rows: RawBuilder<Collectable>): RawBuilder<Collectable> =>
      selectRange({ ...collectables, rows }, range)
    return page(sql`(${page(refundsAndPayouts(player))}) union all (${page(unpaidClaims(player))})`)
  },
}

// A game may quote a claim for an account that has no result yet, so the claims can add a token.
export const totals: PlayerList<PlayerTotal> = {
  name: 'totals',
  rows: sql`
    select part.token, sum(played)::int as played, sum(wins)::int as wins, sum(staked) as staked, sum(won) as won,
      sum(won - staked) as net, sum(at_stake) as at_stake, sum(owed) as collectable,
      max(end_block) <= ${finalizedBlock} and ${areResultsFinal(player, sql`part.token`)} as final
    from (
      select token::text collate "C", played, wins, staked, won, at_stake, owed, -1 as end_block
      from player_totals where address = ${player}
      union all
      select token::text, 0, 0, 0, 0, 0, amount, end_block from (${unpaidClaims(player)}) as claim
    ) as part
    group by part.token`,
  key: [{ column: 'token', type: 'text' }],
}

const NEVER = sql.lit(2n ** 63n - 1n)

/** A game may name any uint256 as a deadline. */
export const waitingLobbies: PlayerList<LobbyHeader & { turnEndsAt: bigint }> = {
  name: 'waitingLobbies',
  rows: sql`
    select lobby.*, turn_ends_at from (
      select lobby_id, min(least(due_at, forfeit_at, ${NEVER}))::int8 as turn_ends_at
      from waits where actor = ${player} group by lobby_id
    ) as turn, lateral (
      select lobbies.* from lobbies join observations on lobby_id = id
      where id = turn.lobby_id and not pending and problem is null offset 0
    ) as lobby`,
  key: [
    { column: 'turnEndsAt', type: 'int8' },
    { column: 'id', type: 'int8' },
  ],
}

export function enteredLobbies(filter: LobbyFilter, order: LobbyOrder, context: Context): PlayerList<ListedLobby> {
  const { name, key, rows: all, descending = false } = listLobbies(filter, order, context)
  // As in `selectLobbies`, `any` leaves the account's own index as the only one that can give the order by id.
  const rows = sql<ListedLobby>`
    select lobby.* from participants member join (${all}) lobby on id = member.lobby_id
    where member.address = any(array[${player}])`
  const list: PlayerList<ListedLobby> = { name, key, rows, descending }
  if (order === 'ID_ASC' || order === 'ID_DESC') {
    const [direction, past] = descending ? [sql`desc`, sql`<`] : [sql`asc`, sql`>`]
    list.select = ({ limit, after }) => sql`
      ${rows} and ${after ? sql`member.lobby_id ${past} ${after[0]}::int8` : sql`true`}
      order by member.address ${direction}, member.lobby_id ${direction} limit ${limit}`
  }
  // The statement for many accounts reads each one's history until it has a page, or sorts it all.
  const isPlain = list.select && Object.values(filter).every((value) => value === null)
  if (!isPlain && !filter.participant) {
    list.readAlone = (participant, range) => lobbyReader({ ...filter, participant }, order, context)(range)
  }
  const { joinableBy } = filter
  if (joinableBy) {
    list.sift = (read) => {
      const find = (range: Range) => findJoinable({ key, read }, joinableBy, range, context)
      const everything = { limit: lobbyLimits.joinablePerPage, after: undefined }
      return { read: find, count: async () => (await find(everything)).length }
    }
  }
  return list
}
