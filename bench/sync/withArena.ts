import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { START_BLOCK } from '../chain/layOutChain.js'
import { ensureRecording, readRecording } from '../chain/loadRecording.js'
import { type Server, type ServerOptions, startServer } from '../chain/startServer.js'
import type { Contestant, Job } from './contestant.js'
import { type Launched, launch, type Usage } from './launch.js'

export type Machine = { serverUrl: string; node: string }
export type Timing = Usage & { rpcCalls: number }

/** One contestant, with a database of its own. */
export type Round = {
  job: Job
  client: pg.Client
  version: string
  /** Starts it, and returns once its read models are current. It runs on until `stop`. */
  sync(): Promise<Timing>
  /** Asks every `everyMs` until a query's `current` is true. */
  until(sql: string, everyMs: number): Promise<void>
  /** What it has used since it started. */
  usage(): Usage | undefined
  stop(): Promise<void>
}

export type Arena = {
  server: Server
  round<T>(contestant: Contestant, use: (round: Round) => Promise<T>, options?: { websocket: boolean }): Promise<T>
}

export const POLL_MS = 250
const URLS = 16
const GIVE_UP_MS = 10 * 60_000

async function withClient<T>(url: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client(url)
  await client.connect()
  return use(client).finally(() => client.end())
}

/** Serves one chain for as long as `use` runs. */
export async function withArena<T>(
  machine: Machine,
  chain: Omit<ServerOptions, 'recordingPath'> & { recordingPath?: string },
  use: (arena: Arena) => Promise<T>,
): Promise<T> {
  const recordingPath = chain.recordingPath ?? (await ensureRecording(chain.shape.events))
  const { chainId, hub } = readRecording(recordingPath)
  const server = await startServer({ ...chain, recordingPath })
  const admin = (sql: string): Promise<unknown> => withClient(machine.serverUrl, (client) => client.query(sql))

  const round: Arena['round'] = async (contestant, useRound, options) => {
    const name = `bench_${randomBytes(6).toString('hex')}`
    const job: Job = {
      rpcUrls: Array.from({ length: URLS }, (_, index) => `http://127.0.0.1:${server.port}/${index}`),
      ...(options?.websocket && { wsUrl: `ws://127.0.0.1:${server.port}` }),
      databaseUrl: new URL(`/${name}`, machine.serverUrl).href,
      chainId,
      hub,
      startBlock: START_BLOCK,
      pollMs: POLL_MS,
      scratch: mkdtempSync(join(tmpdir(), 'potkeeper-bench-')),
      node: machine.node,
    }
    let running: Launched | undefined
    const stop = async (): Promise<void> => running?.stop()
    await admin(`create database ${name}`)
    try {
      const version = await contestant.prepare(job)
      return await withClient(job.databaseUrl, (client) => {
        async function until(sql: string, everyMs: number): Promise<void> {
          const deadline = Date.now() + GIVE_UP_MS
          while (!(await client.query(sql).catch(() => undefined))?.rows[0]?.current) {
            running?.checkAlive()
            if (Date.now() > deadline) throw new Error(`${contestant.name} did not get there: ${sql}`)
            await sleep(everyMs)
          }
        }
        async function sync(): Promise<Timing> {
          // No contestant pays for writing out another's pages.
          await admin('checkpoint')
          const last = await server.order('reset')
          running = launch(contestant.command(job), job)
          await until(contestant.isCurrentSql(last), 40)
          const usage = running.usage()
          const { calls } = await server.order('report')
          return { ...usage, rpcCalls: Object.values(calls).reduce((sum, count) => sum + count, 0) }
        }
        return useRound({ job, client, version, sync, until, usage: () => running?.usage(), stop })
      })
    } finally {
      await stop()
      await admin(`drop database ${name} with (force)`)
      rmSync(job.scratch, { recursive: true, force: true })
    }
  }
  return use({ server, round }).finally(server.stop)
}
