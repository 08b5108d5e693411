import { pipeline } from 'node:stream/promises'
import type { Db } from '../../db/connect.js'
import { tournamentDivergenceKinds } from '../../engine/divergence.js'
import { printable } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import { describeDivergence } from '../../replay/report/describeDiff.js'
import type { DivergenceFilter } from '../../replay/report/divergenceFilter.js'
import { groupDivergences } from '../../replay/report/groupDivergences.js'
import type { GroupKey } from '../../replay/report/groupKeys.js'
import { type ListedDivergence, readDivergences } from '../../replay/report/readDivergences.js'
import type { Context } from '../runCommand.js'
import { TABLE_ROWS } from './analystFlags.js'
import { toCsv } from './divergences/toCsv.js'
import { toJsonLine } from './divergences/toJsonLine.js'
import { toTable } from './divergences/toTable.js'
import { openHistory } from './openHistory.js'

export type DivergenceFlags = DivergenceFilter & { groupBy?: GroupKey[]; limit?: number; json?: boolean; csv?: boolean }

/** A table and a grouping are held in memory whole. */
const MAX_HELD_ROWS = 100_000

const listColumns = [
  ...['lobbyId', 'step', 'kind', 'event', 'game', 'rulesId', 'field', 'engine', 'chain', 'diff', 'engineBuild'],
  ...['resolvedAt', 'resolvedBy', 'blockNumber', 'transactionHash'],
]

const placeColumns = ['seat', 'packet', 'instruction', 'opcode', 'operand']

const groupColumns = (keys: readonly GroupKey[]): string[] => [
  ...keys.flatMap((key) => (key === 'game' ? [key, 'rulesId'] : key)),
  ...['divergences', 'open', 'lobbies', 'firstLobby', 'firstBlock', 'lastBlock'],
]

/** The first field that differs gets columns of its own, to sort and filter by. */
function asCsvRow(row: ListedDivergence): object {
  const [first] = row.diff
  return { ...row, field: first?.path, engine: first?.engine, chain: first?.chain }
}

const asTableRow = (row: ListedDivergence): object => ({
  lobby: row.lobbyId,
  step: row.step,
  block: row.blockNumber,
  game: row.game && `${row.game.slice(0, 6)}…${row.game.slice(-4)}`,
  engine: row.engineBuild,
  kind: row.kind,
  status: row.resolvedAt ? `resolved by ${row.resolvedBy}` : 'open',
  difference: (row.tournamentId ? `tournament ${row.tournamentId}: ` : '') + describeDivergence(row),
})

/** The export of a hub with no transcript game and no tournament's divergence keeps the columns that its readers know. */
async function columnsOfList(db: Db): Promise<string[]> {
  const games = await db.selectFrom('games').selectAll().execute()
  const found = db.selectFrom('replayDivergences').select('kind').where('kind', 'in', tournamentDivergenceKinds)
  return [
    ...listColumns,
    ...(games.some(({ hasTranscripts }) => hasTranscripts) ? placeColumns : []),
    ...((await found.limit(1).executeTakeFirst()) ? ['tournamentId'] : []),
  ]
}

/** A misspelt game would otherwise read as one with no divergences. */
async function checkGame(db: Db, game: string): Promise<void> {
  const games = await db.selectFrom('games').select(['address', 'rulesId']).execute()
  if (games.some(({ address, rulesId }) => address === game || rulesId?.toLowerCase() === game.toLowerCase())) return
  const known = printable([...new Set(games.flatMap(({ rulesId }) => rulesId ?? []))].sort().join(', '), 400)
  throw new SetupError(`This database knows no game "${printable(game, 200)}". Give an address, or one of: ${known}.`)
}

export async function divergences(context: Context, flags: DivergenceFlags): Promise<void> {
  const { groupBy, json, csv, game, fromBlock = 0n, toBlock = fromBlock } = flags
  if (fromBlock > toBlock) throw new SetupError(`--from-block ${fromBlock} is after --to-block ${toBlock}.`)
  const { db } = await openHistory(context)
  if (game) await checkGame(db, game)

  const isTable = !json && !csv
  const most = isTable || groupBy ? MAX_HELD_ROWS : Number.POSITIVE_INFINITY
  const limit = Math.min(flags.limit ?? (isTable ? TABLE_ROWS : most), most)
  let hasMore = false
  async function* upToLimit<Row>(all: AsyncIterable<Row> | Row[], show: (row: Row) => object): AsyncGenerator<object> {
    let count = 0
    for await (const row of all) {
      hasMore = ++count > limit
      if (!hasMore) yield show(row)
    }
  }
  const rows = groupBy
    ? upToLimit(await groupDivergences(db, flags, groupBy, limit + 1), (group) => group)
    : upToLimit(readDivergences(db, flags, limit + 1), json ? (row) => row : csv ? asCsvRow : asTableRow)

  const options = { end: false, signal: context.signal }
  const written = csv
    ? pipeline(rows, toCsv(groupBy ? groupColumns(groupBy) : await columnsOfList(db)), process.stdout, options)
    : pipeline(json ? toJsonLine(groupBy ? 'groups' : 'divergences', rows) : toTable(rows), process.stdout, options)
  // A reader such as `head` has had all that it wants.
  await written.catch((error) => (error.code === 'EPIPE' ? undefined : Promise.reject(error)))

  if (!hasMore) return
  const note = `These are the ${groupBy ? 'largest' : 'newest'} ${limit}, and there are more.`
  if (isTable) console.log(`${note} Use --limit, a filter, --json or --csv.`)
  else context.log.warn(note)
}
