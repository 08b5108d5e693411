import { Agent, request } from 'node:http'
import { text } from 'node:stream/consumers'

export type Operation = { query: string; variables?: Record<string, unknown> }
export type Page = { edges: { cursor: string }[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } }

export const headers = { 'content-type': 'application/json' }

// `fetch` would add about as much time as the quickest queries take, and so flatter their ratios.
const agent = new Agent({ keepAlive: true, timeout: 2000 })

/** The answer's text. Throws if it has an error. */
export async function post(url: string, operation: Operation): Promise<string> {
  const body = await new Promise<string>((resolve, reject) => {
    request(url, { method: 'POST', headers, agent }, (response) => resolve(text(response)))
      .on('error', reject)
      .end(JSON.stringify(operation))
  })
  if (body.startsWith('{"data":') && !body.includes('"errors":')) return body
  throw new Error(`${JSON.stringify(operation)} failed at ${url}: ${body.slice(0, 1000)}`)
}

export const ask = async <Data>(url: string, operation: Operation): Promise<Data> =>
  JSON.parse(await post(url, operation)).data
