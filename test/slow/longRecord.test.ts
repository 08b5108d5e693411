import { sql } from 'kysely'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { failures, listDuties } from '../../api/lists/listDuties.js'
import { rootConnection } from '../../api/paging/rootConnection.js'
import { selectRange } from '../../api/paging/selectRange.js'
import { createTestDatabase } from '../support/database.js'

const DUTIES = 110_000
let database

// The open duties are among the oldest, and the common statuses and kinds never meet: the worst for a walk in order.
beforeAll(async () => {
  database = await createTestDatabase()
  await sql`
    insert into duties (id, lobby_id, kind, status, attempts, gas_used, updated_at, closed_at)
    select n, n / 10, (array['refund', 'skip', 'claim', 'start'])[1 + n % 4],
      case when n <= 200 then 'LEFT' else (array['DONE', 'MOOT', 'REFUSED', 'FAILED'])[1 + n % 4] end,
      0, 0, now(), case when n > 200 then now() - interval '2 days' end
    from generate_series(1, ${DUTIES}::int) n`.execute(database.db)
  await sql`analyze duties`.execute(database.db)
})
afterAll(() => database.stop())

/** How many rows of a table a plan looked at. */
const rowsRead = (node) =>
  (node['Relation Name'] ? (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops'] : 0) +
  (node.Plans ?? []).reduce((sum, child) => sum + rowsRead(child), 0)

async function costOfPage(list) {
  const page = selectRange(list, { limit: 101, after: undefined })
  const { rows } = await sql`explain (analyze, format json) ${page}`.execute(database.db)
  return rowsRead(Object.values(rows[0])[0][0].Plan)
}

it('reads a page of duties without a scan, whatever the filter', async () => {
  const choices = {
    lobbyId: [5n],
    status: ['DONE', 'LEFT', 'SENT'],
    kind: ['refund', 'skip', 'rearm'],
    isOpen: [true, false],
  }
  const filters = Object.entries(choices).reduce(
    (all, [name, values]) =>
      all.flatMap((filter) => [filter, ...values.map((value) => ({ ...filter, [name]: value }))]),
    [{}],
  )
  const costs = []
  for (const filter of filters) costs.push({ filter, rows: await costOfPage(listDuties(filter)) })
  costs.push({ filter: 'failures', rows: await costOfPage(failures) })
  expect(costs[0].rows).toBe(101)
  expect(costs.filter(({ rows }) => rows > 1000)).toEqual([])
})

it('counts duties exactly, up to 100,000', async () => {
  const count = (filter) => rootConnection(database.db, listDuties(filter), {}).count()
  expect([await count({}), await count({ kind: 'skip' })]).toEqual([100_000, DUTIES / 4])
})
