import { sql } from 'kysely'
import type { Address } from 'viem'
import { binaryArray } from '../../db/binaryArray.js'
import type { Statement } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import type { LobbySelection } from '../../db/lobbySelection.js'
import { isLobbyEntry, type LobbyEvent, type LogEntry } from '../../engine/index.js'
import { addTo, changesOf, dailyTotals, dropEmpty, playerTotals, type Sum, signed, standings } from './sums.js'

/** Whose results an event changes. Only a few events in a lobby's life may concern its whole crowd. */
function concerned(event: LobbyEvent): Address | 'everyone' | undefined {
  switch (event.name) {
    case 'Contributed':
      return event.participant
    case 'WinningsClaimed':
      return event.recipient
    case 'RefundClaimed':
      // An adapted hub may empty a lobby without a refund for each account.
      return event.amount > 0n && event.remaining === 0n ? 'everyone' : event.participant
    case 'LobbyResolved':
    case 'LobbyCancelled':
    case 'PayoutDeferred':
    case 'PayoutClaimed':
      return 'everyone'
    default:
      return undefined
  }
}

// `offset 0` keeps each look-up on its index, whatever the planner believes about tables that a sync is still filling.
const touched = (rowsOfLobby: string): string => `
  select result.* from unnest($1::int8[]) as touched (id), lateral (select * from ${rowsOfLobby} offset 0) as result
  union all
  select result.* from unnest($2::int8[], $3::text[]) as touched (id, account),
    lateral (select * from ${rowsOfLobby} and address = touched.account::citext offset 0) as result`

const add = (sum: Sum, source: string): string => addTo(sum, changesOf(sum, source))

const replaced = ['block_number', 'resolved_at', 'played', 'wins', 'staked', 'won', 'at_stake', 'owed']

const TALLY = `
  with fresh as (${touched('results_of(touched.id) where true')}),
  stale as (${touched('results where lobby_id = touched.id')}),
  changes as (select 1 as sign, * from fresh union all select -1, * from stale),
  resolved as (
    select lobby.* from unnest($4::int8[]) as resolved (lobby), lateral (
      select game, token, pot, fee, resolved_at from settlements join lobbies on id = lobby_id where id = lobby offset 0
    ) as lobby
  ),
  totals as (${add(playerTotals, 'changes')}),
  boards as (${add(standings, 'changes')}),
  days as (${add(dailyTotals, signed(1, 'resolved'))})
  insert into results select * from fresh
  on conflict (lobby_id, address) do update set ${replaced.map((column) => `${column} = excluded.${column}`)}`

/** The statements that bring `results` and its sums up to date with these events, once their other rows are stored. */
export function tallyResults(entries: readonly LogEntry[]): Statement[] {
  const whole = new Set<bigint>()
  const accounts = new Map<string, { lobbyId: bigint; address: Address }>()
  const resolved: bigint[] = []
  let mayEmpty = false
  for (const entry of entries) {
    if (!isLobbyEntry(entry)) continue
    const { name, lobbyId } = entry.event
    const address = concerned(entry.event)
    if (address === 'everyone') whole.add(lobbyId)
    else if (address) accounts.set(`${lobbyId}/${address}`, { lobbyId, address })
    if (name === 'LobbyResolved') resolved.push(lobbyId)
    // A winner who never entered leaves the boards again until the payout is collected.
    mayEmpty ||= name === 'PayoutDeferred'
  }
  const single = [...accounts.values()].filter(({ lobbyId }) => !whole.has(lobbyId))
  if (whole.size === 0 && single.length === 0) return []

  const [lobbyIds, addresses] = [single.map(({ lobbyId }) => lobbyId), single.map(({ address }) => address)]
  const parameters = [
    binaryArray('int8', [...whole]),
    binaryArray('int8', lobbyIds),
    binaryArray('ascii', addresses),
    binaryArray('int8', resolved),
  ]
  return [{ sql: TALLY, parameters }, ...(mayEmpty ? [{ sql: dropEmpty, parameters: [] }] : [])]
}

/** Takes these lobbies out of `results` and every sum. Their other rows must still be there. */
export async function untallyResults(tx: Db, lobbies: LobbySelection): Promise<void> {
  await sql`
    with stale as (delete from results where ${lobbies('lobbyId')} returning *),
    resolved as (
      select game, token, pot, fee, resolved_at from settlements join lobbies on id = lobby_id
      where ${lobbies('id')} and ${lobbies('lobbyId')}
    ),
    totals as (${sql.raw(add(playerTotals, signed(-1, 'stale')))}),
    boards as (${sql.raw(add(standings, signed(-1, 'stale')))})
    ${sql.raw(add(dailyTotals, signed(-1, 'resolved')))}`.execute(tx)
  await sql.raw(dropEmpty).execute(tx)
}
