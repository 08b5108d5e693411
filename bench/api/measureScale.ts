import { median, type Results } from '../results.js'
import { ask, type Operation, type Page, post } from './ask.js'
import type { History } from './deriveHistory.js'
import { type ListCase, plantReportsSql, scaleCases } from './scaleCases.js'
import type { Api } from './withApi.js'

type Request = { url: string; operation: Operation }

export const SCALE = 10
const PAGE = 20
const WALK = 1000
/** A list that is this slow is not repeated further, so that it cannot hold up the rest. */
const PATIENCE_MS = 3000

function operationOf({ field, args, owner }: ListCase, first: number, selection: string, after?: string): Operation {
  const page = `page: ${field}(${args} first: ${first}, after: $after) { ${selection} }`
  return { query: `query ($after: String) { ${owner ? `owner: ${owner} { ${page} }` : page} }`, variables: { after } }
}

/** The cursor of every item of a list. */
async function walk({ url }: Api, list: ListCase): Promise<string[]> {
  const cursors: string[] = []
  for (;;) {
    const operation = operationOf(list, WALK, 'edges { cursor } pageInfo { hasNextPage }', cursors.at(-1))
    const data = await ask<{ page: Page; owner?: { page: Page } }>(url, operation)
    const { edges, pageInfo } = (data.owner ?? data).page
    cursors.push(...edges.map(({ cursor }) => cursor))
    if (!pageInfo.hasNextPage) return cursors
  }
}

/** The median ms of each request. They take turns, so a busy moment slows all alike. The first third is a warm-up. */
async function timeInTurn(requests: readonly Request[], repeats: number): Promise<number[]> {
  const times = requests.map((): number[] => [])
  const deadline = performance.now() + PATIENCE_MS
  for (let repeat = 0; repeat < repeats && (repeat < 3 || performance.now() < deadline); repeat++) {
    for (const [index, { url, operation }] of requests.entries()) {
      const startedAt = performance.now()
      await post(url, operation)
      times[index]?.push(performance.now() - startedAt)
    }
  }
  return times.map((all) => median(all.slice(Math.floor(all.length / 3))))
}

/** Times the first and the last page of every list, on a database and on one with `SCALE` times its lobbies. */
export async function measureScale(
  apis: readonly [small: Api, large: Api],
  { history, repeats }: { history: History; repeats: number },
  results: Results,
): Promise<void> {
  for (const { client } of apis) await client.query(plantReportsSql)
  const { rows: movers } = await apis[0].client.query('select actor from waits group by 1 order by count(*) desc, 1')
  const rows = []
  for (const list of scaleCases(history, movers[0]?.actor)) {
    const selection = `nodes { ${list.fields} } pageInfo { hasNextPage endCursor }`
    const lengths: number[] = []
    const requests: Request[] = []
    for (const api of apis) {
      const cursors = await walk(api, list)
      if (cursors.length === 0 && !list.mayBeEmpty) throw new Error(`Nothing is in ${list.name}.`)
      lengths.push(cursors.length)
      for (const after of [undefined, cursors.at(-PAGE - 1)])
        requests.push({ url: api.url, operation: operationOf(list, PAGE, selection, after) })
    }
    const [first = 0, last = 0, largeFirst = 0, largeLast = 0] = await timeInTurn(requests, repeats)
    console.error(
      `scale: ${list.name}: ${[first, largeFirst, last, largeLast].map((ms) => ms.toFixed(1)).join(' ')} ms`,
    )
    rows.push({
      list: list.name,
      items: lengths.join(' → '),
      'first page ms': first,
      'first ×': largeFirst / first,
      'last page ms': last,
      'last ×': largeLast / last,
    })
  }
  results.table(`scale: pages of ${PAGE}, from ${history.lobbies} lobbies to ${history.lobbies * SCALE}`, rows)
  const ratios = rows.map((row) => Math.max(row['first ×'], row['last ×']))
  results.figure('scaleMedianRatio', median(ratios))
  results.figure('scaleWorstRatio', Math.max(...ratios))
  results.figure('scaleListsOverTwice', ratios.filter((ratio) => ratio > 2).length)
}
