import { Counter, collectDefaultMetrics, Histogram, Registry } from 'prom-client'
import type { Db } from '../../db/connect.js'
import type { Balance } from '../../replay/audit/checkBalances.js'
import type { Route } from '../startServer.js'
import { balanceFigures } from './balanceFigures.js'
import { type ApiMeter, createApiMeter } from './createApiMeter.js'
import { createDatabaseReader } from './createDatabaseReader.js'
import type { Figure } from './figure.js'
import { renderFigures } from './renderFigures.js'

export type Metrics = {
  route: Route
  rpcRequests: Counter<'endpoint' | 'method' | 'outcome'>
  incidents: Counter<'kind'>
  duties: Counter<'kind' | 'status'>
  webhookRequests: Counter<'outcome'>
  proofSeconds: Histogram
  api: ApiMeter
  showBalances(balances: readonly Balance[]): void
}

/**
 * prom-client has three gauges that are named like counters, which `promtool check metrics` refuses. Dashboards for
 * Node use those names, so they keep them and declare no type.
 */
const misnamedGauges = /^(# TYPE nodejs_active_(?:handles|requests|resources)_total) gauge$/gm

/** Every process reports what it reads from the database. The counters and the hub's balances are its own. */
export function createMetrics(db: Db): Metrics {
  const register = new Registry()
  collectDefaultMetrics({ register })
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> =>
    new Counter({ name: `potkeeper_${name}_total`, help, labelNames, registers: [register] })
  const readDatabase = createDatabaseReader(db)
  let balances: Figure[] = []

  return {
    rpcRequests: counter('rpc_requests', 'Requests to the chain.', ['endpoint', 'method', 'outcome']),
    incidents: counter('ingest_incidents', 'Reorgs, broken logs and faults that ingest got past.', ['kind']),
    duties: counter('duties', "Tries of the keeper's duties.", ['kind', 'status']),
    webhookRequests: counter('webhook_requests', 'Requests to the webhook.', ['outcome']),
    proofSeconds: new Histogram({
      name: 'potkeeper_dealer_proof_seconds',
      help: "The time that this process's dealer took for each proof.",
      buckets: [2, 5, 10, 20, 60],
      registers: [register],
    }),
    api: createApiMeter(register),
    showBalances(checked) {
      balances = balanceFigures(checked, new Date())
    },
    async route(_, response) {
      const figures = await renderFigures([...(await readDatabase()), ...balances])
      const own = (await register.metrics()).replace(misnamedGauges, '$1 untyped')
      response.writeHead(200, { 'content-type': register.contentType }).end(`${own}\n${figures}`)
    },
  }
}
