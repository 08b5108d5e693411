import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { type Command, type Contestant, type Job, tableNames } from './contestant.js'

export function potkeeperCommand(job: Job, ...args: string[]): Command {
  return {
    file: job.node,
    args: [resolve('dist/bin/potkeeper.js'), ...args],
    cwd: job.scratch,
    env: {
      RPC_URL: [job.rpcUrls[0], job.wsUrl].filter(Boolean).join(),
      HUB_ADDRESS: job.hub,
      DATABASE_URL: job.databaseUrl,
      POLL_INTERVAL_MS: String(job.pollMs),
      PORT: '0',
    },
  }
}

function running(name: string, roles: string, cursors: string): Contestant {
  return {
    name,
    prepare: async () => JSON.parse(readFileSync('package.json', 'utf8')).version,
    command: (job) => potkeeperCommand(job, 'run', '--roles', roles),
    isCurrentSql: ({ position }) =>
      `select min(position) >= ${position} as current from cursors where name in (${cursors})`,
    tables: Object.fromEntries(tableNames.map((table) => [table, `select * from ${table}`])) as Contestant['tables'],
  }
}

/** Besides the read models, it verifies and stores the log, and observes the games: work that no peer does. */
export const potkeeper = running('potkeeper', 'indexer', "'projection'")
export const potkeeperWithReplay = running('potkeeper+replay', 'indexer,replay', "'projection', 'replay'")
