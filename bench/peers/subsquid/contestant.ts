import type { Command, Contestant, Job } from '../../sync/contestant.js'
import { createProject, onLoopback, runStep } from '../createProject.js'
import { selectFrom } from '../readModels.js'

const external = ['@subsquid/*', 'typeorm', './model.js']

function script(job: Job, name: string): Command {
  return {
    file: job.node,
    args: [...onLoopback, `lib/${name}.js`],
    cwd: job.scratch,
    env: {
      JOB: JSON.stringify(job),
      DB_URL: job.databaseUrl,
      SQD_WARN: '*',
    },
  }
}

export const contestant: Contestant = {
  name: 'subsquid',
  async prepare(job) {
    const project = createProject('subsquid', job, 'commonjs')
    for (const name of ['model', 'migrate', 'main']) project.bundle(`${name}.js`, `lib/${name}.js`, external)
    // A squid migrates with a command of its own, so that is not timed.
    runStep(script(job, 'migrate'))
    return project.versionOf('@subsquid/evm-processor')
  },
  command: (job) => script(job, 'main'),
  isCurrentSql: ({ block }) =>
    `select greatest(height, (select max(height) from squid_processor.hot_block)) >= ${block} as current
     from squid_processor.status`,
  tables: selectFrom((table) => table),
}
