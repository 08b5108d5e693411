import { once } from 'node:events'
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { afterAll, beforeAll, describe, it } from 'vitest'
import { bindDatabase, readBinding } from '../db/bindDatabase.js'
import { startTestChain } from './support/chain.js'
import { createCli, freePort } from './support/cli.js'
import { createTestDatabase } from './support/database.js'

const SECRET = 'tOpSeCrEt0123456789'
const KEY = `0x${'5e'.repeat(32)}`

let chain, otherChain, database, otherHub, takenPort, closedPort
const clis = []
/** Holds a port, and answers as a provider that refuses a key, and repeats it. */
const provider = createServer((request, response) => {
  const error = { code: -32000, message: `Unknown key in ${request.url}` }
  response.writeHead(401).end(JSON.stringify({ jsonrpc: '2.0', id: 1, error }))
})

beforeAll(async () => {
  ;[chain, otherChain, database] = await Promise.all([
    startTestChain(),
    startTestChain(),
    createTestDatabase(),
    once(provider.listen(0, '127.0.0.1'), 'listening'),
  ])
  await otherChain.rpc.request('anvil_setChainId', [8453])
  otherHub = (await chain.deploy()).hub
  await bindDatabase(database.db, chain)
  takenPort = String(provider.address().port)
  closedPort = await freePort()
})
afterAll(async () => {
  await Promise.all(clis.map((cli) => cli.close()))
  provider.close()
  await Promise.all([chain?.stop(), otherChain?.stop(), database?.stop()])
})

function openFolder(files = {}) {
  const cli = createCli({ RPC_URL: chain.rpcUrl, HUB_ADDRESS: chain.hub })
  clis.push(cli)
  for (const [name, text] of Object.entries(files)) writeFileSync(cli.path(name), text)
  return cli
}

/** Each is a call, its settings, the message, and the files in its folder. */
const refusals = {
  'every missing and malformed setting at once': () => [
    'run',
    { RPC_URL: '', HUB_ADDRESS: KEY, KEEPER_PRIVATE_KEY: `${KEY}0`, DATABASE_URL: `mysql://me:${SECRET}@db` },
    /^4 settings are wrong:\n {2}RPC_URL is not set.*\n {2}HUB_ADDRESS must.*\n {2}DATABASE_URL must.*\n {2}KEEPER_PRIVATE_KEY must/,
  ],
  'an unknown flag': () => ['run --role api', {}, /^error: unknown option '--role'\n\(Did you mean --roles\?\)/],
  'an unknown role': () => ['run --roles api,keeper', {}, /must be one of indexer, replay, workers, api/],
  'a key where an address belongs': () => [`deploy --owner ${KEY}`, {}, /--owner.* must be an address/],
  'an HTTP port in use': () => [`dev --port ${takenPort} --chain-port 0`, {}, /^Port \d+ is in use.*--port/],
  'a chain port in use': () => [
    `dev --chain-port ${takenPort}`,
    {},
    /^Port \d+, for the chain, is in use.*--chain-port/,
  ],
  'an unreachable database': () => [
    'run',
    { DATABASE_URL: `postgres://me:${SECRET}@127.0.0.1:${closedPort}/pots` },
    /^The database at 127.0.0.1:\d+\/pots cannot be reached.*DATABASE_URL/,
  ],
  'an unreachable Redis': () => [
    'run',
    { REDIS_URL: `redis://:${SECRET}@127.0.0.1:${closedPort}` },
    /^Redis at .* cannot be reached.*REDIS_URL/,
  ],
  'an unreachable RPC': () => [
    'run',
    { RPC_URL: `http://127.0.0.1:${closedPort}/v2/${SECRET}` },
    /cannot be reached \(ECONNREFUSED\)\. Check RPC_URL/,
  ],
  'an RPC that refuses its key': () => [
    'deploy',
    { RPC_URL: `http://127.0.0.1:${takenPort}/v2/${SECRET}`, DEPLOYER_PRIVATE_KEY: KEY },
    /Unknown key in \/v2\/\[hidden\].*Check RPC_URL/,
  ],
  'an address with no code': () => ['run', { HUB_ADDRESS: chain.owner }, /^HUB_ADDRESS \w+ has no code on chain 31337/],
  'a token for a hub': () => ['run', { HUB_ADDRESS: chain.token }, /is a contract, but no Potkeeper hub/],
  'the randomness provider for a hub': () => ['run', { HUB_ADDRESS: chain.provider }, /but no Potkeeper hub/],
  "another hub's database": () => [
    'run',
    { HUB_ADDRESS: otherHub, DATABASE_URL: database.url },
    new RegExp(`^This database belongs to hub ${chain.hub} on chain 31337, not to ${otherHub}`),
  ],
  "another chain's database": () => [
    'run',
    { RPC_URL: otherChain.rpcUrl, DATABASE_URL: database.url },
    /^This database belongs to .* on chain 31337, not to \w+ on chain 8453/,
  ],
  'a START_BLOCK after the first event': () => [
    'run',
    { START_BLOCK: '5' },
    /^START_BLOCK 5 is after the hub's first event/,
  ],
  'a config file that does not parse': () => [
    'run',
    {},
    /^potkeeper.config.ts cannot be loaded/,
    { 'potkeeper.config.ts': 'export default {' },
  ],
  'status with no database': () => ['status', {}, /^There is no database in /],
}

describe.concurrent('potkeeper', () => {
  it.for(Object.keys(refusals))(
    'refuses %s with one message and exit 2, and keeps nothing',
    async (name, { expect }) => {
      const [call, env, message, files] = refusals[name]()
      const cli = openFolder(files)
      const { code, stdout, stderr } = await cli.run(call.split(' '), env)
      expect(stderr).toMatch(message)
      expect(stderr).not.toMatch(/^\s+at |^\{"level"/m)
      expect(stderr).not.toMatch(new RegExp(`${SECRET}|${KEY.slice(2)}`))
      expect({ code, stdout }).toEqual({ code: 2, stdout: '' })
      const kept = existsSync(cli.path('.potkeeper')) ? readdirSync(cli.path('.potkeeper')) : []
      expect(kept.filter((file) => file !== 'lock')).toEqual([])
      expect(await readBinding(database.db)).toEqual({ chainId: chain.chainId, hub: chain.hub })
    },
  )

  it('reads secrets from files, and shows none in its output or metrics, even at LOG_LEVEL=trace', async ({
    expect,
  }) => {
    const urls = [
      `http://127.0.0.1:${takenPort}/v2/${SECRET}`,
      `${chain.rpcUrl.replace('//', `//me:${SECRET}@`)}/?key=${SECRET}`,
    ]
    const cli = openFolder({
      rpc: urls.join('\n'),
      key: `${chain.keeperKey}\n`,
      database: database.url,
      '.env': 'RPC_URL_FILE=rpc\nKEEPER_PRIVATE_KEY_FILE=key\nDATABASE_URL_FILE=database\nLOG_LEVEL=trace',
    })
    const service = cli.start(['run'], { RPC_URL: '' })
    const url = await service.url()
    await chain.writeHub(chain.players[0], 'startLobby', await chain.seatBones(), '0x')
    const read = async (path) => (await fetch(`${url}${path}`)).text()
    await expect.poll(() => read('/metrics')).toMatch(/^potkeeper_duties_total\{kind="deliver"/m)

    const served = [await read('/metrics'), await read('/ready')]
    const status = await cli.run(['status'], { RPC_URL: '' })
    const { code, stdout, stderr } = await service.stop()
    expect([code, status.code]).toEqual([0, 0])
    expect(stderr).toContain('Unknown key in /v2/[hidden]')
    const shown = [...served, stdout, stderr, status.stdout, status.stderr].join()
    for (const secret of [SECRET, chain.keeperKey.slice(2), new URL(database.url).password].filter(
      (one) => one.length >= 8,
    )) {
      expect(shown).not.toContain(secret)
    }
  })
})
