import type { Contestant, Job } from '../../sync/contestant.js'
import { createProject } from '../createProject.js'
import { selectFrom } from '../readModels.js'

const SCHEMA = 'bench'

/** Ponder loads viem anyway, and would compile a bundled copy at each start. */
const external = ['ponder', 'ponder:*', 'hono', 'viem']

const files = {
  'ponder.config.ts': 'ponder.config.js',
  'ponder.schema.ts': 'ponder.schema.js',
  'src/index.js': 'handlers.js',
  'src/api/index.ts': 'api.js',
}

function prepare(job: Job, sources: Record<string, string>): string {
  const project = createProject('ponder', job)
  for (const [target, source] of Object.entries(sources)) project.bundle(source, target, external)
  return project.versionOf('ponder')
}

export const contestant: Contestant = {
  name: 'ponder',
  prepare: async (job) => prepare(job, files),
  command: (job) => ({
    file: job.node,
    args: ['node_modules/ponder/dist/esm/bin/ponder.js', 'start', '--schema', SCHEMA, '--hostname', '127.0.0.1'],
    cwd: job.scratch,
    env: {
      JOB: JSON.stringify(job),
      PORT: '0',
      PONDER_LOG_LEVEL: 'warn',
      PONDER_TELEMETRY_DISABLED: 'true',
    },
  }),
  // A checkpoint is 10 digits of time, 16 of chain id and then 16 of block. `is_ready` is set once the indexes are built.
  isCurrentSql: ({ block }) =>
    `select substr(latest_checkpoint, 27, 16)::bigint >= ${block} and value->>'is_ready' = '1' as current
     from ${SCHEMA}._ponder_checkpoint, ${SCHEMA}._ponder_meta where key = 'app'`,
  tables: selectFrom((table) => `${SCHEMA}.${table}`),
  dropReadModelsSql: `drop schema ${SCHEMA} cascade`,
}

/** The same project, with Ponder's own GraphQL API. */
export const withGraphql: Contestant = {
  ...contestant,
  prepare: async (job) =>
    prepare(job, { ...files, 'ponder.schema.ts': 'related.schema.js', 'src/api/index.ts': 'graphqlApi.js' }),
}
