import autocannon from 'autocannon'
import { measureGroup } from '../sync/launch.js'
import { headers } from './ask.js'
import type { Api } from './withApi.js'
import type { Exchange } from './workloads.js'

export type Load = { perSecond: number; p50Ms: number; p99Ms: number; cpuUs: number; databaseCpuUs: number }

export const CONNECTIONS = 16

/** The CPU seconds of each of its connections' backends, each of which leads a process group. */
async function measureBackends({ client }: Api): Promise<Map<number, number>> {
  const { rows } = await client.query<{ pid: number }>(
    'select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()',
  )
  return new Map(rows.map(({ pid }) => [pid, measureGroup(pid).cpuSeconds]))
}

/** Keeps every connection busy for `seconds`. Throws unless each answer is, to the letter, the one that it had alone. */
export async function applyLoad(api: Api, exchanges: readonly Exchange[], seconds: number): Promise<Load> {
  let right = 0
  let wrong: string | undefined
  const requests = exchanges.map(({ operation, answer }) => ({
    method: 'POST' as const,
    headers,
    body: JSON.stringify(operation),
    onResponse(status: number, body: string) {
      if (status === 200 && body === answer) right++
      else wrong ??= `${status} ${body.slice(0, 1000)}`
    },
  }))

  let clients = 0
  const backendsBefore = await measureBackends(api)
  const before = api.usage()?.cpuSeconds ?? Number.NaN
  const { duration, latency, errors } = await autocannon({
    url: api.url,
    connections: CONNECTIONS,
    duration: seconds,
    // Each has requests of its own, so no server can answer two that are in flight with one read.
    setupClient(client) {
      const own = clients++
      client.setRequests(requests.filter((_, index) => index % CONNECTIONS === own))
    },
  })
  const cpuSeconds = (api.usage()?.cpuSeconds ?? Number.NaN) - before
  let databaseSeconds = 0
  for (const [pid, used] of await measureBackends(api))
    databaseSeconds += Math.max(0, used - (backendsBefore.get(pid) ?? 0))

  if (wrong) throw new Error(`${api.name} gave another answer under load: ${wrong}`)
  if (errors > 0 || right === 0) throw new Error(`${api.name} answered ${right} requests, and dropped ${errors}.`)
  return {
    perSecond: right / duration,
    p50Ms: latency.p50,
    p99Ms: latency.p99,
    cpuUs: (cpuSeconds * 1e6) / right,
    databaseCpuUs: (databaseSeconds * 1e6) / right,
  }
}
