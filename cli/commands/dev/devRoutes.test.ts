import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { createWalletClient, encodeFunctionData, http, parseEther, publicActions, zeroAddress } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { foundry } from 'viem/chains'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { createVisitorTables } from '../../../devnet/visitors/createVisitorTables.js'
import { listPlayableGames } from '../../../devnet/visitors/listPlayableGames.js'
import { bones, builtInEngines, devTokenAbi, lobbyPhases, pvpHubAbi } from '../../../engine/index.js'
import { log, startTestChain } from '../../../test/support/chain.js'
import { devRoutes } from './devRoutes.js'

const STAKE = parseEther('10')

let chain
beforeAll(async () => {
  chain = await startTestChain({ allGames: true })
})
afterAll(() => chain?.stop())

/** The routes with fresh allowances, until the end of the test. */
async function serveRoutes({ engines = builtInEngines, ...options } = {}) {
  const botChain = { ...chain, signal: new AbortController().signal }
  const games = listPlayableGames({ engines, games: [] }, chain.games)
  const tables = createVisitorTables({ chain: botChain, games, log, ...options })
  const routes = devRoutes({ chain: botChain, tables, host: 'studio.test' })
  const server = createServer((incoming, response) => routes[incoming.url](incoming, response)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => tables.close().then(() => server.close().closeAllConnections()))
  const url = `http://127.0.0.1:${server.address().port}`

  // Unlike fetch, this lets a test set the Host header.
  async function send(path, body, { method = 'POST', headers } = {}) {
    const text = typeof body === 'string' ? body : JSON.stringify(body)
    const [response] = await once(request(url + path, { method, headers }).end(text), 'response')
    return { status: response.statusCode, headers: response.headers, body: await json(response) }
  }
  return { url, send, tables }
}

const call = (method, params = [], id = 1) => ({ jsonrpc: '2.0', id, method, params })
const newAddress = () => privateKeyToAccount(generatePrivateKey()).address.toLowerCase()
const tokensOf = (address) =>
  chain.client.readContract({ address: chain.token, abi: devTokenAbi, functionName: 'balanceOf', args: [address] })
async function stateOf(id) {
  const { phase, participantCount } = await chain.readHub('getLobby', BigInt(id))
  return `${lobbyPhases[phase]} ${participantCount}`
}

describe.each(['/dev/rpc', '/dev/faucet', '/dev/tables'])('%s', (path) => {
  it.each([
    [403, /another origin/, {}, { headers: { origin: 'https://other.test' } }],
    [403, /another origin/, {}, { headers: { origin: 'null' } }],
    [403, /another origin/, {}, { headers: { 'sec-fetch-site': 'same-site' } }],
    [403, /Host header/, {}, { headers: { host: 'other.test', origin: 'http://other.test' } }],
    [403, /Host header/, {}, { headers: { host: 'localhost.other.test' } }],
    [405, /takes only .*POST/, {}, { method: 'PUT' }],
    [400, /not JSON/, '{', {}],
    [413, /131072 bytes/, ' '.repeat(131_073), {}],
  ])('answers %i %s', async (status, message, body, options) => {
    const { send } = await serveRoutes()
    expect(await send(path, body, options)).toMatchObject({ status, body: { error: expect.stringMatching(message) } })
  })
})

describe('the RPC route', () => {
  it.each(['localhost:4350', '[::1]:4350', '192.168.1.7:4350', 'Studio.test'])('serves a page of %s', async (host) => {
    const { send } = await serveRoutes()
    const { body } = await send('/dev/rpc', call('eth_chainId', [], 'a'), {
      headers: { host, origin: `http://${host}` },
    })
    expect(body).toEqual({ jsonrpc: '2.0', id: 'a', result: '0x7a69' })
  })

  it('is enough for a stock wallet, and passes on why a call reverts', async () => {
    const { url, send } = await serveRoutes()
    const account = privateKeyToAccount(generatePrivateKey())
    await send('/dev/faucet', { address: account.address })
    const transport = http(`${url}/dev/rpc`)
    const wallet = createWalletClient({ account, chain: foundry, transport, pollingInterval: 50 }).extend(publicActions)
    const friend = newAddress()
    const transfer = { address: chain.token, abi: devTokenAbi, functionName: 'transfer', args: [friend, 5n] }
    await wallet.waitForTransactionReceipt({ hash: await wallet.writeContract(transfer) })
    expect(await tokensOf(friend)).toBe(5n)
    const start = { address: chain.hub, abi: pvpHubAbi, functionName: 'startLobby', args: [999n, '0x'] }
    await expect(wallet.simulateContract(start)).rejects.toThrow('UnknownLobby')
  })

  it('passes on no other method, alone or in a batch', async () => {
    const { send } = await serveRoutes()
    const [address, before] = [newAddress(), await chain.client.getBlockNumber()]
    const refused = [
      call('anvil_setBalance', [address, '0x1']),
      call('hardhat_setBalance', [address, '0x1']),
      call('eth_sendTransaction', [{ from: chain.owner, to: address, value: '0x1' }]),
      call('eth_sendUnsignedTransaction', [{ from: chain.owner, to: address, value: '0x1' }]),
      ...['evm_mine', 'debug_traceCall', 'personal_sign', 'eth_sign', 'eth_accounts', 'ETH_CALL'].map((m) => call(m)),
    ]
    const alone = await Promise.all(refused.map(async (one) => (await send('/dev/rpc', one)).body))
    const { body } = await send('/dev/rpc', [
      ...refused,
      [refused[0]],
      null,
      call('eth_getBalance', [address, 'latest'], 7),
    ])
    expect(alone.map(({ error }) => error.code)).toEqual(refused.map(() => -32601))
    expect(body).toMatchObject([...alone, { error: { code: -32600 } }, { id: null }, { id: 7, result: '0x0' }])
    expect(await chain.client.getBlockNumber()).toBe(before)
  })

  it('limits a batch, and counts each of its calls towards the rate', async () => {
    const { send } = await serveRoutes()
    const batch = (length) => send('/dev/rpc', Array(length).fill(call('nothing')))
    expect(await batch(0)).toMatchObject({ status: 400 })
    expect(await batch(21)).toMatchObject({ status: 400, body: { error: 'A batch has 1 to 20 calls, not 21.' } })
    const answers = await Promise.all(Array.from({ length: 60 }, () => batch(20)))
    expect(answers.filter(({ status }) => status === 200).length).toBeGreaterThanOrEqual(10)
    expect(answers.find(({ status }) => status === 429)?.headers).toMatchObject({ 'retry-after': '1' })
  })
})

describe('the faucet', () => {
  it('tops up once however often it is asked, and takes nothing away', async () => {
    const { send } = await serveRoutes()
    const [address, rich] = [newAddress(), chain.players[0]]
    const typed = `\uFEFF{ "address": " ${address.toUpperCase()} " }\r\n`
    const full = { address, gas: String(parseEther('10')), tokens: String(parseEther('1000')) }
    const answers = await Promise.all([typed, { address }, { address }].map((body) => send('/dev/faucet', body)))
    expect(answers.map(({ body }) => body)).toEqual([full, full, full])
    expect([await chain.client.getBalance({ address }), await tokensOf(address)].map(String)).toEqual([
      full.gas,
      full.tokens,
    ])

    const before = await chain.client.getBalance({ address: rich })
    await send('/dev/faucet', { address: rich })
    expect(await chain.client.getBalance({ address: rich })).toBe(before)
  })

  it('refuses what is no wallet, and a flood', async () => {
    const { send } = await serveRoutes()
    const errorFor = async (address) => (await send('/dev/faucet', { address })).body.error
    expect(await errorFor()).toBe('address: is missing.')
    expect(await errorFor('0x12')).toBe('address: must be 0x and 40 hex digits.')
    expect(await errorFor(zeroAddress)).toBe('address: must not be the zero address.')
    expect(await errorFor(chain.hub)).toMatch(/is a contract/)
    const flood = await Promise.all(Array.from({ length: 60 }, () => errorFor(chain.hub)))
    expect(flood).toContain('Too many requests: the limit is 1 a second, or 30 at once.')
  })
})

describe('the tables', () => {
  it.each([
    [{ game: 'chess' }, 'game: "chess" is not on offer. Use one of bones, rps, jackpot, delve.'],
    [{ game: 'bones', offering: 'blitz' }, 'offering: "blitz" is not on offer. Use one of live, leisurely.'],
    [{ game: 'delve', seatCount: 9 }, 'seatCount: "9" is not on offer. Use one of 2, 3, 4.'],
    [{ game: 'rps', clockSeconds: 3600 }, 'clockSeconds: "3600" is not on offer. Use one of 60, 300.'],
    [{ game: 'rps', stake: 1 }, 'the body: has no place for "stake".'],
  ])('refuse %j', async (wish, error) => {
    const { send } = await serveRoutes()
    expect(await send('/dev/tables', { address: newAddress(), ...wish })).toMatchObject({
      status: 400,
      body: { error },
    })
  })

  it('are limited, and free again when a lobby could not open or its visitor never came', async () => {
    const configure = (choice) => ({ ...bones.configure(choice), turnSeconds: 1 })
    const engines = [{ ...bones, configure }, ...builtInEngines]
    const { send } = await serveRoutes({ engines, maxTables: 1, patienceMs: 500 })
    const ask = (game) => send('/dev/tables', { address: newAddress(), game })
    expect(await ask('bones')).toMatchObject({ status: 502, body: { error: expect.stringMatching(/lobby of bones/) } })

    const [opened, refused] = (await Promise.all([ask('jackpot'), ask('jackpot')])).sort((a, b) => a.status - b.status)
    expect(refused).toMatchObject({ status: 503, body: { error: expect.stringMatching(/tables are in use/) } })
    await expect.poll(() => stateOf(opened.body.lobbyId)).toBe('CANCELLED 3')
    await expect.poll(() => ask('rps')).toMatchObject({ status: 200 })
  })

  it('keep one seat for the visitor alone, and start when it is taken, even after a restart', async () => {
    const [visitor, stranger] = chain.players
    const { send, tables } = await serveRoutes()
    const { body } = await send('/dev/tables', { address: visitor, game: ' Delve', offering: 'DASH', seatCount: 3 })
    expect(body).toMatchObject({ seatCount: 3, clockSeconds: 20 })
    await expect.poll(() => stateOf(body.lobbyId)).toBe('WAITING_FOR_PLAYERS 2')
    await tables.close()

    const args = [BigInt(body.lobbyId), STAKE, '0x']
    const data = encodeFunctionData({ abi: pvpHubAbi, functionName: 'enterLobby', args })
    await expect(chain.client.call({ account: stranger, to: chain.hub, data })).rejects.toThrow(/revert/)
    await chain.writeHub(visitor, 'enterLobby', ...args)
    await serveRoutes()
    await expect.poll(() => stateOf(body.lobbyId)).toBe('WAITING_RANDOMNESS 3')
  })
})
