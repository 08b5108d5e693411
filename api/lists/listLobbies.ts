import { sql } from 'kysely'
import type { LobbyHeader } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { LobbyFilter, LobbyOrder } from '../generated/resolvers.js'
import { once } from '../once.js'
import type { KeyColumn, List, Range } from '../paging/list.js'
import { lobbyLimits } from '../viewer/lobbyLimits.js'
import { findJoinable } from './lobbies/findJoinable.js'
import { allOf, lobbyConditions } from './lobbies/lobbyConditions.js'
import { narrowByAccounts } from './lobbies/narrowByAccounts.js'
import { narrowByTime } from './lobbies/narrowByTime.js'
import { deadlineKey, readByDeadline } from './lobbies/readByDeadline.js'
import { selectLobbies } from './lobbies/selectLobbies.js'

export type ListedLobby = LobbyHeader & { deadline?: bigint }

const id = { column: 'id', type: 'int8' } as const
const pot = { column: 'pot', type: 'numeric' } as const
const keys: Record<LobbyOrder, KeyColumn<ListedLobby>[]> = {
  ID_ASC: [id],
  ID_DESC: [id],
  POT_ASC: [pot, id],
  POT_DESC: [pot, id],
  DEADLINE_ASC: [{ column: 'deadline', type: 'numeric' }, id],
}

/** With `joinableBy`, it includes lobbies that their games would refuse. */
export function lobbyReader(
  filter: LobbyFilter,
  order: LobbyOrder,
  context: Context,
): (range: Range) => Promise<ListedLobby[]> {
  const { db } = context
  const inTime = once(() => narrowByTime(filter, context))
  if (order === 'DEADLINE_ASC') return async (range) => readByDeadline(db, await inTime(), range)
  // A lobby browser's filters are spared the statement: a game's or a token's lobbies are told apart with no join.
  const isJoined = filter.participant || filter.invitee
  const search = isJoined ? once(async () => narrowByAccounts(db, await inTime())) : inTime
  return async (range) => (await selectLobbies(await search(), order, range).execute(db)).rows
}

/** Read it with `rootConnection`. With `joinableBy`, its bare `rows` include lobbies that their games would refuse. */
export function listLobbies(filter: LobbyFilter, order: LobbyOrder, context: Context): List<ListedLobby> {
  const columns = order === 'DEADLINE_ASC' ? sql`*, ${deadlineKey} as deadline` : sql`*`
  const list = {
    name: `lobbies(${order})`,
    rows: sql<ListedLobby>`select ${columns} from lobbies where ${allOf(lobbyConditions(filter))}`,
    key: keys[order],
    descending: order.endsWith('DESC'),
    read: lobbyReader(filter, order, context),
  }
  const { joinableBy } = filter
  if (!joinableBy) return list
  const everything = { limit: lobbyLimits.joinablePerPage, after: undefined }
  return {
    ...list,
    read: (range) => findJoinable(list, joinableBy, range, context),
    count: async () => (await findJoinable(list, joinableBy, everything, context)).length,
  }
}
