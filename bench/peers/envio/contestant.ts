import { createPublicClient, http } from 'viem'
import { pvpHubAbi } from '../../../engine/index.js'
import { type Command, type Contestant, type Job, type TableName, tableNames } from '../../sync/contestant.js'
import { createProject, onLoopback, runStep } from '../createProject.js'
import { hubEvents } from '../hubEvents.js'
import { type ColumnType, readModels, selectFrom } from '../readModels.js'

const EVENTS_PER_REQUEST = 2500

const scalars: Record<ColumnType, string> = {
  bigint: 'BigInt',
  integer: 'Int',
  numeric: 'BigInt',
  boolean: 'Boolean',
  text: 'String',
  'text[]': '[String!]',
}

const entityName = (table: TableName): string => table.charAt(0).toUpperCase() + table.slice(1)

/**
 * Envio keys each entity by one `id`, so a key of two columns becomes a further index. It has no unique or partial
 * index, and its `BigInt` is `numeric`. It builds the indexes once it has caught up.
 */
function entity(table: TableName): string {
  const { columns, key, indexes } = readModels[table]
  const directives = [...(key.length > 1 ? [key] : []), ...indexes].map(
    (fields) => `@index(fields: ${JSON.stringify(fields)})`,
  )
  const fields = columns
    .filter(({ field }) => field !== 'id')
    .map(({ field, type, nullable }) => `${field}: ${scalars[type]}${nullable ? '' : '!'}`)
  const id = key.includes('address') ? 'ID' : 'BigInt'
  return `type ${entityName(table)} ${directives.join(' ')} {\n${[`id: ${id}!`, ...fields].join('\n')}\n}\n`
}

/**
 * Envio's range of blocks follows errors, not the size of answers, so it is tuned here as an operator would tune it for
 * a chain. On a busy one, short ranges let it fetch while it folds. On a quiet one, a single range covers everything.
 */
async function blockInterval({ rpcUrls, hub }: Job): Promise<number> {
  const client = createPublicClient({ transport: http(rpcUrls[0]) })
  const [events] = await client.readContract({ address: hub, abi: pvpHubAbi, functionName: 'logTail' })
  return Math.ceil((Number(await client.getBlockNumber()) * EVENTS_PER_REQUEST) / Number(events))
}

function config(job: Job, interval: number): object {
  const rpc = {
    url: job.rpcUrls[0],
    for: 'sync',
    ws: job.wsUrl,
    polling_interval: job.pollMs,
    initial_block_interval: interval,
    interval_ceiling: interval,
  }
  const hub = {
    name: 'Hub',
    address: job.hub,
    abi_file_path: 'hub.json',
    handler: 'handlers.js',
    events: hubEvents.map(({ name }) => ({ event: name })),
  }
  return {
    name: 'potkeeper-bench',
    address_format: 'lowercase',
    storage: { postgres: { column_name_format: 'snake_case' } },
    chains: [{ id: job.chainId, start_block: job.startBlock, max_reorg_depth: 64, rpc: [rpc], contracts: [hub] }],
  }
}

function envio(job: Job, command: string): Command {
  const database = new URL(job.databaseUrl)
  return {
    file: job.node,
    args: [...onLoopback, 'node_modules/envio/bin.mjs', command],
    cwd: job.scratch,
    env: {
      ENVIO_PG_HOST: database.hostname,
      ENVIO_PG_PORT: database.port || '5432',
      ENVIO_PG_USER: decodeURIComponent(database.username),
      ENVIO_PG_PASSWORD: decodeURIComponent(database.password) || 'unused',
      ENVIO_PG_DATABASE: database.pathname.slice(1),
      ENVIO_HASURA: 'false',
      ENVIO_TUI: 'false',
      LOG_LEVEL: 'warn',
      LOG_STRATEGY: 'console-raw',
    },
  }
}

export const contestant: Contestant = {
  name: 'envio',
  async prepare(job) {
    const project = createProject('envio', job)
    project.write('config.yaml', JSON.stringify(config(job, await blockInterval(job))))
    project.write('schema.graphql', tableNames.map(entity).join('\n'))
    project.write('hub.json', JSON.stringify(hubEvents))
    project.bundle('handlers.js', 'handlers.js', ['envio'])
    runStep(envio(job, 'codegen'))
    return project.versionOf('envio')
  },
  command: (job) => envio(job, 'start'),
  // `ready_at` is set once the indexes are built.
  isCurrentSql: ({ block }) =>
    `select progress_block >= ${block} and ready_at is not null as current from envio_chains`,
  tables: selectFrom((table) => `"${entityName(table)}"`),
}
