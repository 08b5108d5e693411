import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client'
import type { Db } from '../db/connect.js'
import { readStuck } from '../db/readStuck.js'
import { readSyncStatus, type SyncStatus } from '../db/readSyncStatus.js'
import { type Balance, isShort } from '../replay/audit/checkBalances.js'
import type { Route } from './startServer.js'

export type Metrics = {
  route: Route
  rpcRequests: Counter<'endpoint' | 'method' | 'outcome'>
  incidents: Counter<'kind'>
  duties: Counter<'kind' | 'status'>
  showBalances(balances: readonly Balance[]): void
}

type Reading = [name: string, help: string, read: (status: SyncStatus) => bigint | boolean | null]

const readings: Reading[] = [
  ['head_block', 'The newest block that the indexer has seen.', (status) => status.headBlock],
  ['indexed_block', 'The block through which the read models are current.', (status) => status.indexedBlock],
  ['log_events', 'Events in the verified log.', (status) => status.logLength],
  ['projected_events', 'Events in the read models.', (status) => status.eventCount],
  ['replayed_events', 'Events that the replay has checked.', (status) => status.replayedCount],
]

/** How far the stages have come is read from the database, so every process reports it. The rest is this process's own. */
export function createMetrics(db: Db): Metrics {
  const register = new Registry()
  collectDefaultMetrics({ register })
  const registers = [register]
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `potkeeper_${name}`, help, labelNames, registers })
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> =>
    new Counter({ name: `potkeeper_${name}_total`, help, labelNames, registers })

  const ready = gauge('ready', '1 if /ready answers 200, and else 0.')
  const stuck = gauge('stuck_lobbies', 'Lobbies whose money the keeper can neither move nor pay out.')
  const surplus = gauge('hub_balance_surplus', "The hub's balance less what it owes, in the token's smallest unit.", [
    'token',
  ])
  const solvent = gauge('hub_solvent', '1 if the hub holds at least what it owes in this token, and else 0.', ['token'])
  const checkedAt = gauge(
    'hub_balance_checked_seconds',
    "When this token's balance was last checked, in Unix seconds.",
    ['token'],
  )
  const gauges = readings.map(([name, help, read]) => ({ gauge: gauge(name, help), read }))

  return {
    rpcRequests: counter('rpc_requests', 'Requests to the chain.', ['endpoint', 'method', 'outcome']),
    incidents: counter('ingest_incidents', 'Reorgs, broken logs and faults that ingest got past.', ['kind']),
    duties: counter('duties', "Tries of the keeper's duties.", ['kind', 'status']),
    showBalances(balances) {
      for (const one of [surplus, solvent, checkedAt]) one.reset()
      for (const balance of balances) {
        const { token } = balance
        surplus.set({ token }, Number(balance.surplus ?? Number.NaN))
        solvent.set({ token }, isShort(balance) ? 0 : 1)
        checkedAt.setToCurrentTime({ token })
      }
    },
    async route(_, response) {
      const status = await readSyncStatus(db).catch(() => undefined)
      ready.set(status?.notReady === null ? 1 : 0)
      for (const { gauge, read } of gauges) if (status) gauge.set(Number(read(status)))
      if (status) stuck.set((await readStuck(db, 1).catch(() => undefined))?.count ?? Number.NaN)
      response.writeHead(200, { 'content-type': register.contentType }).end(await register.metrics())
    },
  }
}
