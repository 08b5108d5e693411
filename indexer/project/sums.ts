import { ALL_GAMES } from '../../db/playerTables.js'

/** A table of sums. Taking a row back is adding it with a `sign` of -1, so a reorg costs only what it touched. */
export type Sum = {
  table: string
  key: string[]
  /** Each but `lobby_count`, which they all have. */
  columns: string[]
  /** What the rows of `source` add, each with its `sign`, its key and its columns. */
  termsOf(source: string): string
}

const boards = `lateral (values (game::text), ('${ALL_GAMES}')) as board (game)`

/** Of `results`. */
export const playerTotals: Sum = {
  table: 'player_totals',
  key: ['address', 'token'],
  columns: ['played', 'wins', 'staked', 'won', 'at_stake', 'owed'],
  termsOf: (source) => `select sign, address, token, played, wins, staked, won, at_stake, owed from ${source}`,
}

/** Of `results`. */
export const standings: Sum = {
  table: 'standings',
  key: ['starts_at', 'period', 'token', 'game', 'address'],
  columns: ['played', 'wins', 'staked', 'won'],
  termsOf: (source) => `
    select sign, starts_at, period collate "C", token::text collate "C", board.game collate "C",
      address::text collate "C", played, wins, staked, won
    from ${source}, periods_of(resolved_at), ${boards} where played > 0 or won > 0`,
}

/** Of `settlements`, joined with their lobbies. */
export const dailyTotals: Sum = {
  table: 'daily_totals',
  key: ['game', 'day', 'token'],
  columns: ['volume', 'fees'],
  termsOf: (source) => `
    select sign, board.game collate "C", resolved_at - resolved_at % 86400 as day, token::text collate "C",
      pot as volume, fee as fees
    from ${source}, ${boards}`,
}

export const signed = (sign: 1 | -1, rows: string): string => `(select ${sign} as sign, * from ${rows}) as signed`

export const columnsOf = ({ key, columns }: Sum): string => [...key, 'lobby_count', ...columns].join(', ')

/** The rows that `source` adds to the table, one for each key that it changes. */
export function changesOf({ key, columns, termsOf }: Sum, source: string): string {
  const sums = ['sum(sign)', ...columns.map((column) => `sum(sign * ${column})`)]
  return `select ${key}, ${sums} from (${termsOf(source)}) as term
    group by ${key} having ${sums.map((sum) => `${sum} <> 0`).join(' or ')}`
}

/** The statement that adds these rows to the table. `dropEmpty` must follow it. */
export function addTo(sum: Sum, changes: string): string {
  const added = ['lobby_count', ...sum.columns].map((column) => `${column} = kept.${column} + excluded.${column}`)
  return `insert into ${sum.table} as kept (${columnsOf(sum)}) ${changes} on conflict (${sum.key}) do update set ${added}`
}

// A damaged row can count nothing and still hold amounts. It stays, as `mendSums` reckons with them.
const drop = ({ table, columns }: Sum): string =>
  `delete from ${table} where ${['lobby_count', ...columns].map((column) => `${column} = 0`).join(' and ')}`

export const dropEmpty = `with totals as (${drop(playerTotals)}), days as (${drop(dailyTotals)}) ${drop(standings)}`
