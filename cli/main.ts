#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { Command, InvalidArgumentError } from 'commander'
import type { z } from 'zod'
import { packageFile } from '../db/packageFile.js'
import { port } from './readSettings.js'
import { type Role, roleNames } from './roleNames.js'
import { runCommand } from './runCommand.js'
import { address, listOf, oneOf } from './settingTypes.js'

// Each command's code is loaded when it is called, so that `--help` and a wrong setting answer at once.

const flag =
  <Value>(type: z.ZodType<Value, string>) =>
  (text: string): Value => {
    const { data, error } = type.safeParse(text)
    if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message}.`)
    return data
  }

const program = new Command('potkeeper')
  .description('Indexes, replays, unblocks and serves on-chain player-versus-player games.')
  .version(JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version)
  .addHelpText('after', '\nSettings come from the environment or .env: see docs/running.md.')
  // commander repeats a wrong argument, which may be a key that was pasted in the wrong place.
  .configureOutput({ outputError: (text, write) => write(text.replace(/(0x)?[0-9a-f]{64,}/gi, '[hidden]')) })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))

const command = (name: string, description: string): Command =>
  program
    .command(name)
    .description(description)
    .option('--data-dir <folder>', 'where local data is kept (default: DATA_DIR, or .potkeeper)')

const overridesOf = (flags: { dataDir?: string; port?: number }): Record<string, string | undefined> => ({
  DATA_DIR: flags.dataDir,
  PORT: flags.port?.toString(),
})

const portFlag = ['--port <port>', 'the HTTP port; 0 picks a free one (default: PORT, or 4350)', flag(port)] as const
const jsonFlag = ['--json', 'print one line of JSON'] as const

command('dev', 'Run a local chain with all contracts, every role, and bots that play')
  .option(...portFlag)
  .option('--chain-port <port>', "the chain's port; 0 picks a free one", flag(port), 8545)
  .option('--no-bots', 'leave the chain to you')
  .action((flags) =>
    runCommand({
      overrides: overridesOf(flags),
      isService: true,
      run: async (context) => (await import('./commands/dev.js')).dev(context, flags),
    }),
  )

command('run', 'Follow the hub at HUB_ADDRESS on RPC_URL. Without KEEPER_PRIVATE_KEY it only watches')
  .option('--roles <roles>', 'which roles this process runs, comma-separated', flag(listOf(oneOf(roleNames))), [
    ...roleNames,
  ])
  .option(...portFlag)
  .action((flags) => {
    const roles: Role[] = flags.roles
    const readsChain = roles.includes('indexer') || roles.includes('workers')
    return runCommand({
      required: readsChain ? ['RPC_URL', 'HUB_ADDRESS'] : [],
      overrides: overridesOf(flags),
      isService: true,
      run: async (context) => (await import('./commands/run.js')).run(context, { roles, readsChain }),
    })
  })

command('deploy', 'Put the hub, the randomness provider and the games on RPC_URL with DEPLOYER_PRIVATE_KEY')
  .option('--owner <address>', 'who is offered the hub and earns its fees (default: the deployer)', flag(address))
  .option('--token <addresses>', 'ERC-20 tokens to list, comma-separated', (text, earlier: string[] = []) =>
    flag(listOf(address))([...earlier, text].join()),
  )
  .option('--dev-token', 'deploy and list a token that anyone can mint (local chains only)')
  .option(...jsonFlag)
  .action((flags) =>
    runCommand({
      required: ['RPC_URL', 'DEPLOYER_PRIVATE_KEY'],
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/deploy.js')).deploy(context, flags),
    }),
  )

command('status', 'Report lag, queues and balances')
  .option(...jsonFlag)
  .action((flags) =>
    runCommand({
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/status.js')).status(context, flags),
    }),
  )

command('migrate', "Apply the database's migrations, as `run` does at its start")
  .option(...jsonFlag)
  .action((flags) =>
    runCommand({
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/migrate.js')).migrate(context, flags),
    }),
  )

command('audit', "Compare every lobby and each token's balance with the hub's own views, at one block")
  .option(...jsonFlag)
  .action((flags) =>
    runCommand({
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/audit.js')).audit(context, flags),
    }),
  )

command('rebuild', 'Refold the read models from the stored log, in place, while everything else runs on')
  .option(...jsonFlag)
  .action((flags) =>
    runCommand({
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/rebuild.js')).rebuild(context, flags),
    }),
  )

await program.parseAsync()
