import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Command, Contestant, Job } from '../sync/contestant.js'
import { potkeeper, potkeeperCommand } from '../sync/potkeeper.js'
import { type Arena, type Machine, type Round, withArena } from '../sync/withArena.js'
import { ask } from './ask.js'
import type { History } from './deriveHistory.js'

/** A contestant that has indexed the chain, and serves it at `url`. */
export type Api = Round & { name: string; url: string }

const EVENTS_PER_BLOCK = 30
const START_MS = 60_000

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((closed) => server.close(closed))
  return port
}

export const onPort = (command: Command, port: number): Command => ({
  ...command,
  env: { ...command.env, PORT: String(port), NODE_ENV: 'production' },
})

/** All of the load comes from one address, so the limit on its rate is off. */
export function apiCommand(job: Job, roles: string): Command {
  const command = potkeeperCommand(job, 'run', '--roles', roles)
  return { ...command, env: { ...command.env, API_MAX_RPS: '0' } }
}

/** Like Ponder, it follows the chain in the process that serves. It is current once the games have been asked too. */
export const potkeeperWithApi: Contestant = {
  ...potkeeper,
  command: (job) => apiCommand(job, 'indexer,api'),
  isCurrentSql: (last) =>
    `select current and not exists (select from observations where pending) as current
     from (${potkeeper.isCurrentSql(last)}) projected`,
}

export async function untilServing(port: number): Promise<string> {
  const url = `http://127.0.0.1:${port}/graphql`
  for (const deadline = Date.now() + START_MS; ; await sleep(100)) {
    try {
      await ask(url, { query: '{ __typename }' })
      return url
    } catch (error) {
      if (Date.now() > deadline) throw error
    }
  }
}

/** Serves a chain with `times` as many lobbies as the history, over the same days and among the same players. */
export function withChain<T>(
  machine: Machine,
  { recordingPath, hubEvents, lobbyEvents, clock }: History,
  times: number,
  use: (arena: Arena) => Promise<T>,
): Promise<T> {
  const events = hubEvents + lobbyEvents * times
  const shape = { events, blocks: Math.ceil(events / EVENTS_PER_BLOCK), live: 0, clock }
  return withArena(machine, { recordingPath, shape, delayMs: 0 }, use)
}

export async function withApi<T>(arena: Arena, contestant: Contestant, use: (api: Api) => Promise<T>): Promise<T> {
  const port = await freePort()
  console.error(`api: ${contestant.name} is indexing`)
  return arena.round({ ...contestant, command: (job) => onPort(contestant.command(job), port) }, async (round) => {
    await round.sync()
    // As autovacuum would have by now, and so that it does not start during a measurement.
    await round.client.query('vacuum analyze')
    return use({ ...round, name: contestant.name, url: await untilServing(port) })
  })
}
