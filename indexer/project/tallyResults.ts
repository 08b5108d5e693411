import { sql } from 'kysely'
import type { Address } from 'viem'
import { binaryArray } from '../../db/binaryArray.js'
import { runStatements, type Statement } from '../../db/bulkInsert.js'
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

const SETTLED = 'select game, token, pot, fee, resolved_at from settlements join lobbies on id = lobby_id'

const replaced = ['block_number', 'resolved_at', 'played', 'wins', 'token', 'game', 'staked', 'won', 'at_stake', 'owed']
const replacedOf = (table: string): string => `(${replaced.map((column) => `${table}.${column}`)})`

/** Ends a statement that has the results as they are (`stale`) and must be (`fresh`), and the newly `resolved` lobbies. */
const STORE = `
  changes as (select 1 as sign, * from fresh union all select -1, * from stale),
  totals as (${add(playerTotals, 'changes')}),
  boards as (${add(standings, 'changes')}),
  days as (${add(dailyTotals, signed(1, 'resolved'))})
  insert into results select * from fresh
  on conflict (lobby_id, address) do update set (${replaced}) = ${replacedOf('excluded')}
  where ${replacedOf('results')} is distinct from ${replacedOf('excluded')}`

const TALLY = `
  with fresh as (${touched('results_of(touched.id) where true')}),
  stale as (${touched('results where lobby_id = touched.id')}),
  resolved as (
    select lobby.* from unnest($4::int8[]) as resolved (lobby), lateral (${SETTLED} where id = lobby offset 0) as lobby
  ), ${STORE}`

// The planner takes a large batch for work that is worth compiling, which then takes many times as long as the work.
const NO_JIT = { sql: 'set local jit = off', parameters: [] }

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
  return [NO_JIT, { sql: TALLY, parameters }, ...(mayEmpty ? [{ sql: dropEmpty, parameters: [] }] : [])]
}

/**
 * Runs `refold`, which replaces the other rows of these lobbies, and brings `results` and its sums into line. A result
 * that comes out the same changes no sum, so a rebuild hardly writes to them.
 */
export async function retallyResults(tx: Db, lobbies: LobbySelection, refold: () => Promise<void>): Promise<void> {
  const resolved = sql`resolved as (${sql.raw(SETTLED)} where ${lobbies('id')} and ${lobbies('lobbyId')})`
  await runStatements(tx, [NO_JIT])
  await sql`with ${resolved} ${sql.raw(add(dailyTotals, signed(-1, 'resolved')))}`.execute(tx)
  await refold()
  await sql`
    with fresh as (select result.* from lobbies, lateral (select * from results_of(id) offset 0) as result where ${lobbies('id')}),
    stale as (select * from results where ${lobbies('lobbyId')}),
    gone as (
      delete from results where ${lobbies('lobbyId')}
        and (lobby_id, address) in (select lobby_id, address from stale except select lobby_id, address from fresh)
    ),
    ${resolved}, ${sql.raw(STORE)}`.execute(tx)
  await sql.raw(dropEmpty).execute(tx)
}
