#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { Command, Option } from 'commander'
import { packageFile } from '../db/packageFile.js'
import { divergenceKinds } from '../engine/divergence.js'
import { groupKeys } from '../replay/report/groupKeys.js'
import { addAdminCommands } from './commands/admin/addAdminCommands.js'
import { fieldPath, gameName, lobbyId, shortText, TABLE_ROWS, tournamentId } from './commands/analystFlags.js'
import { flag } from './flag.js'
import { port } from './readSettings.js'
import { type Role, roleNames } from './roleNames.js'
import { runCommand } from './runCommand.js'
import { address, integer, listOf, oneOf } from './settingTypes.js'

// Each command's code is loaded when it is called, so that `--help` and a wrong setting answer at once.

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

command('run', 'Follow the hub at HUB_ADDRESS on RPC_URL. Without a key, such as KEEPER_PRIVATE_KEY, it only watches')
  .option('--roles <roles>', 'which roles this process runs, comma-separated', flag(listOf(oneOf(roleNames))), [
    ...roleNames,
  ])
  .option('--dry-run', 'log what the keeper would send, and send nothing')
  .option(...portFlag)
  .action((flags) => {
    const roles: Role[] = flags.roles
    const readsChain = roles.includes('indexer') || roles.includes('workers')
    return runCommand({
      required: readsChain ? ['RPC_URL', 'HUB_ADDRESS'] : [],
      overrides: overridesOf(flags),
      isService: true,
      run: async (context) =>
        (await import('./commands/run.js')).run(context, { roles, readsChain, isDryRun: flags.dryRun === true }),
    })
  })

command('deploy', 'Put the hub, the randomness provider and the games on RPC_URL with DEPLOYER_PRIVATE_KEY')
  .option('--owner <address>', 'who is offered the hub and earns its fees (default: the deployer)', flag(address))
  .option('--token <addresses>', 'ERC-20 tokens to list, comma-separated', (text, earlier: string[] = []) =>
    flag(listOf(address))([...earlier, text].join()),
  )
  .option('--dev-token', 'deploy and list a token that anyone can mint (local chains only)')
  .option('--allow-dev-deck-key', 'deploy PushFlip on a public chain with a key whose maker could forge proofs')
  .option(...jsonFlag)
  .action((flags) =>
    runCommand({
      required: ['RPC_URL', 'DEPLOYER_PRIVATE_KEY'],
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/deploy.js')).deploy(context, flags),
    }),
  )

addAdminCommands(command('admin', "Show and change what the hub's owner decides, and withdraw fees"))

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

command('replay', 'Replay a lobby or a golden match step by step, or try an engine on every match of a game')
  .argument('[match]', "a lobby's id, or a golden match's file")
  .option('--engine <module>', 'the file of an engine to use, instead of the configured one')
  .option('--export <file>', 'also write the match as a golden match')
  .addOption(new Option('--game <address>', 'replay all its matches').argParser(flag(address)).conflicts('export'))
  .option(...jsonFlag)
  .addHelpText(
    'after',
    '\nIt changes nothing in the database, and exits with 1 if anything diverges. See docs/replay.md.',
  )
  .action((match, flags) =>
    runCommand({
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/replay.js')).replay(context, match, flags),
    }),
  )

const block = flag(integer(0, Number.MAX_SAFE_INTEGER).transform(BigInt))
const kinds = flag(listOf(oneOf(divergenceKinds.map((kind) => kind.toLowerCase()))))

command('divergences', 'List, group and export the places where the chain and the replay disagree, newest first')
  .option('--game <game>', "only a contract's, by its address, or all with one rules id", flag(gameName))
  .option('--lobby <id>', "only this lobby's", flag(lobbyId))
  .option('--tournament <id>', "only this tournament's", flag(tournamentId))
  .option('--kind <kinds>', `only these, comma-separated: ${divergenceKinds.join(', ')}`, kinds)
  .option('--field <path>', 'only where this field, or a part of it, differs; * is any index', flag(fieldPath))
  .option('--build <build>', 'only those found by this engine, such as bones@1+1.0.0 or 1.0.0', flag(shortText))
  .addOption(new Option('--open', 'only those that stand').conflicts('resolved'))
  .option('--resolved', 'only those that a later engine has cured')
  .option('--from-block <number>', 'only from this block', block)
  .option('--to-block <number>', 'only up to and including this block', block)
  .addOption(
    new Option('--group-by [keys]', `count them by ${groupKeys.join(', ')}, or some of these`)
      .argParser(flag(listOf(oneOf(groupKeys))))
      .preset(groupKeys.join()),
  )
  .option(
    '--limit <rows>',
    `at most this many (default: ${TABLE_ROWS} in a table, and else all)`,
    flag(integer(1, 1e9)),
  )
  .option(...jsonFlag)
  .addOption(new Option('--csv', 'print CSV that is safe to open in a spreadsheet').conflicts('json'))
  .action((flags) =>
    runCommand({
      overrides: overridesOf(flags),
      run: async (context) => (await import('./commands/divergences.js')).divergences(context, flags),
    }),
  )

await program.parseAsync()
