import { execFile } from 'node:child_process'
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, it, onTestFinished } from 'vitest'
import { devTokenBytecode } from '../../devnet/generated/bytecode.js'
import { STAKE, seatPlayers } from '../outside/seatPlayers.js'
import { startPlainAnvil } from '../outside/startPlainAnvil.js'
import { createCli } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { readTables } from '../support/tables.js'

const { TEST_DATABASE_URL, TEST_REDIS_URL } = process.env
if (!TEST_DATABASE_URL) throw new Error('TEST_DATABASE_URL is not set. This test needs a PostgreSQL server.')

const execute = promisify(execFile)

it('follows docs/going-live.md on a public chain, and keeps the hub on from a backup that is out of date', async () => {
  const anvil = await startPlainAnvil(['--chain-id', '8453', '--block-time', '1', '--mixed-mining'])
  const [lost, restored] = await Promise.all([1, 2].map(() => createTestDatabase({ migrated: false })))
  const cli = createCli({ POLL_INTERVAL_MS: '50', LEASE_SECONDS: '3' })
  onTestFinished(() => cli.close().finally(() => Promise.all([anvil.stop(), lost.stop(), restored.stop()])))
  const { client, rpcUrl } = anvil
  const [deployer, owner, keeper] = await Promise.all([1, 2, 3].map(() => anvil.createAccount()))
  const [account] = await client.getAddresses()
  const hash = await client.sendTransaction({ account, data: devTokenBytecode, chain: null })
  const { contractAddress: token } = await client.waitForTransactionReceipt({ hash, pollingInterval: 50 })
  async function potkeeper(command, env) {
    const { code, stdout, stderr } = await cli.run([...command.split(' '), '--json'], env)
    expect(code, stderr).toBe(0)
    return JSON.parse(stdout)
  }

  writeFileSync(cli.path('keeper.key'), keeper.key)
  writeFileSync(cli.path('randomness.key'), 'ab'.repeat(32))
  const keyFiles = 'KEEPER_PRIVATE_KEY_FILE=keeper.key\nRANDOMNESS_KEY_FILE=randomness.key'
  writeFileSync(cli.path('.env'), `RPC_URL=${rpcUrl}\nREDIS_URL=${TEST_REDIS_URL ?? ''}\n${keyFiles}\n`)
  const deployment = await potkeeper(`deploy --owner ${owner.address} --token ${token}`, {
    DEPLOYER_PRIVATE_KEY: deployer.key,
  })
  appendFileSync(cli.path('.env'), `HUB_ADDRESS=${deployment.hub}\n`)
  const [{ to, data }] = (await potkeeper('admin accept-ownership --calldata')).calls
  await client.impersonateAccount(owner)
  await client.sendTransaction({ account: owner.address, to, data, chain: null })

  const [, policy] = /```ts\n(.*?)```/s.exec(readFileSync('docs/going-live.md', 'utf8'))
  writeFileSync(cli.path('potkeeper.config.ts'), policy)
  // The page's budgets suit a rollup's prices.
  await client.setNextBlockBaseFeePerGas({ baseFeePerGas: 10_000_000n })

  async function run(DATABASE_URL) {
    const service = cli.start(['run'], { DATABASE_URL })
    return { ...service, graphqlUrl: `${await service.url()}/graphql` }
  }
  const tossed = (match, { graphqlUrl }) =>
    expect
      .poll(() => match.read('phase replay { status }', graphqlUrl))
      .toEqual({ phase: 'WAITING_PLAYER_ACTION', replay: { status: 'VERIFIED' } })
  const seat = (table) => seatPlayers({ ...deployment, rpcUrl }, { table })

  const inBackup = await seat(0)
  const dry = cli.start(['run', '--dry-run'], { DATABASE_URL: lost.url })
  await dry.waitFor(/would send deliver in lobby 1/)
  await dry.stop()
  const first = await run(lost.url)
  await tossed(inBackup, first)
  await execute('pg_dump', ['--format=custom', '--file', cli.path('potkeeper.dump'), lost.url])
  // The backup knows neither this match nor the nonce that its toss takes.
  const afterBackup = await seat(1)
  await tossed(afterBackup, first)
  await first.stop('SIGKILL')
  const whileDown = await seat(2)

  await execute('pg_restore', [
    '--no-owner',
    '--single-transaction',
    '--dbname',
    restored.url,
    cli.path('potkeeper.dump'),
  ])
  const { lobbies } = await readTables(restored)
  expect(lobbies).toMatchObject([{ id: inBackup.id, pot: 2n * STAKE }])
  const second = await run(restored.url)
  for (const match of [inBackup, afterBackup, whileDown]) await tossed(match, second)

  const duties = () => restored.db.selectFrom('duties').select(['lobbyId', 'status']).orderBy('lobbyId').execute()
  await expect.poll(duties).toContainEqual({ lobbyId: whileDown.id, status: 'DONE' })
  expect(await potkeeper('audit', { DATABASE_URL: restored.url })).toMatchObject({ ok: true, lobbies: 3 })
  expect(await potkeeper('admin show')).toMatchObject({ chainId: 8453, owner: owner.address, pendingOwner: null })
  // As the page warns.
  const { keys } = (await potkeeper('status', { DATABASE_URL: restored.url })).keeper
  expect(keys).toMatchObject([{ address: keeper.address, usedElsewhereAt: expect.any(String) }])
  // One toss for each match, and nothing twice.
  expect(await client.getTransactionCount({ address: keeper.address, blockTag: 'pending' })).toBe(3)
})
