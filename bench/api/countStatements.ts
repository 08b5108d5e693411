import { setTimeout as sleep } from 'node:timers/promises'
import { median, type Results } from '../results.js'
import { launch } from '../sync/launch.js'
import { ask } from './ask.js'
import type { History } from './deriveHistory.js'
import { type StatementCounter, startStatementCounter } from './startStatementCounter.js'
import { type Api, apiCommand, freePort, onPort, untilServing } from './withApi.js'

/** Even the smallest page has a lobby at every stage, so each size needs the same kinds of row. */
const SIZES = [50, 100, 500]
const TRIES = 7
/** A `commit` may follow the answer. */
const SETTLE_MS = 20

function selections({ marks: { player, token } }: History): Record<string, string> {
  const lobbies = (fields: string): string => `page: lobbies(first: $first) { nodes { id ${fields} } }`
  return {
    lobbies: lobbies('phase pot'),
    'with their ledgers': lobbies(`
      contributions(first: 5) { totalCount nodes { participant amount final } }
      participants(first: 5) { nodes { address nickname } }
      positions(first: 5) { nodes { stake } }
      steps(first: 5) { nodes { kind } }
      settlement { winner feeShares { amount } }`),
    'as a lobby browser shows them': lobbies(`
      final game { rulesId } token { symbol } seats entryStake nextDeadline waits { actor dueAt } transactionHash
      invitees(first: 5) { nodes { nickname } }`),
    'with a viewer': lobbies(
      `viewer(address: "${player}") { stake isTurn canJoin claimedAmount collectables { amount } }`,
    ),
    'a leaderboard': `page: leaderboard(token: "${token}", first: $first) {
      nodes { rank net final player { nickname totals(first: 5) { nodes { net } } } }
    }`,
    'daily totals': 'page: dailyTotals(first: $first) { nodes { day volume final token { symbol } } }',
  }
}

/** The median of a few tries, as the process also has statements of its own. */
async function countFor(counter: StatementCounter, url: string, selection: string, first: number): Promise<number> {
  const operation = { query: `query ($first: Int) { ${selection} }`, variables: { first } }
  const counts: number[] = []
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const before = counter.count()
    const { page } = await ask<{ page: { nodes: unknown[] } }>(url, operation)
    if (page.nodes.length === 0) throw new Error(`Nothing matches ${selection}`)
    await sleep(SETTLE_MS)
    counts.push(counter.count() - before)
  }
  return median(counts)
}

/** Counts on the wire, for a process that only serves the API of `api`'s database. */
export async function countStatements({ job }: Api, history: History, results: Results): Promise<void> {
  const [counter, port] = await Promise.all([startStatementCounter(job.databaseUrl), freePort()])
  const server = launch(onPort(apiCommand({ ...job, databaseUrl: counter.databaseUrl }, 'api'), port), job)
  try {
    const url = await untilServing(port).finally(server.checkAlive)
    const rows = []
    let growth = 0
    for (const [query, selection] of Object.entries(selections(history))) {
      const counts: number[] = []
      for (const first of SIZES) counts.push(await countFor(counter, url, selection, first))
      growth = Math.max(growth, Math.max(...counts) - (counts[0] ?? 0))
      rows.push({ query, ...Object.fromEntries(SIZES.map((size, index) => [`first: ${size}`, counts[index] ?? 0])) })
    }
    results.table('statements: for one request, by the size of its page', rows)
    results.figure('statementsAddedByPageSize', growth)
  } finally {
    await server.stop()
    counter.stop()
  }
}
