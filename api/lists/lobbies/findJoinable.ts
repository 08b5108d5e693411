import type { Address } from 'viem'
import type { LobbyHeader } from '../../../engine/index.js'
import type { Context } from '../../createContext.js'
import type { Found, KeyColumn, Range } from '../../paging/list.js'
import { perRequest } from '../../perRequest.js'
import { refusal } from '../../refusal.js'
import { gameTakesEntry } from '../../viewer/canJoin.js'
import { lobbyLimits } from '../../viewer/lobbyLimits.js'

/** The lobbies that wait for players and are open to an account. */
type Candidates<Row> = { key: KeyColumn<Row>[]; read: (range: Range) => Promise<Row[]> }

const SMALLEST_BATCH = 50

const allowance = perRequest(() => ({ left: lobbyLimits.joinablePerRequest }))

function spend(count: number, context: Context): void {
  allowance(context).left -= count
  if (allowance(context).left >= 0) return
  const message = `\`joinableBy\` would look at more than ${lobbyLimits.joinablePerRequest} lobbies. Ask for fewer lists.`
  throw refusal('QUERY_TOO_LARGE', `The query is too large. ${message}`)
}

/** Only an engine can tell a full lobby or a closed window, so candidates are read in growing batches, and asked. */
export async function findJoinable<Row extends LobbyHeader>(
  { key, read }: Candidates<Row>,
  address: Address,
  range: Range,
  context: Context,
): Promise<Found<Row>> {
  const found: Row[] = []
  let { after } = range
  let left = lobbyLimits.joinablePerPage
  for (let size = Math.max(2 * range.limit, SMALLEST_BATCH); ; size *= 4) {
    const limit = Math.min(size, left)
    const batch = await read({ limit, after })
    spend(batch.length, context)
    const verdicts = await Promise.all(batch.map((lobby) => gameTakesEntry({ lobby, address }, context)))
    found.push(...batch.filter((_, index) => verdicts[index]))
    const last = batch[limit - 1]
    if (!last || found.length >= range.limit) return found.slice(0, range.limit)
    left -= limit
    if (left === 0) return Object.assign(found, { gaveUpAt: last })
    after = key.map(({ column }) => String(last[column]))
  }
}
