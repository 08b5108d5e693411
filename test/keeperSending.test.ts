import { Redis } from 'ioredis'
import { sql } from 'kysely'
import { keccak256, parseGwei, zeroAddress } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { describe, expect, it } from 'vitest'
import { EndpointFault, RpcError } from '../chain/rpcErrors.js'
import { readKeeperStatus } from '../db/readKeeperStatus.js'
import { encodeLivenessAction } from '../engine/index.js'
import { keeperParts } from '../workers/keeperParts.js'
import { stillAllowed } from '../workers/perform/stillAllowed.js'
import { createTender } from '../workers/send/createTender.js'
import {
  attemptsOf,
  journal,
  mine,
  mineAt,
  passTimeUnmined,
  pool,
  pooled,
  settledSpend,
  stopMining,
} from './keeper/pool.js'
import {
  alice,
  bob,
  callsTo,
  cancelled,
  carol,
  chain,
  database,
  dutiesOf,
  expectCalls,
  forgetCalls,
  keep,
  keeperAddress,
  keeperKeys,
  poorAddress,
  redisUrl,
  rpcWith,
  secondAddress,
  sentTo,
  startClock,
  stopKeeper,
  TURN,
  transactions,
  until,
  warnings,
} from './keeper/rig.js'
import { log } from './support/chain.js'
import { caughtUp, startRoles } from './support/roles.js'

const balance = (address = keeperAddress) => chain.client.getBalance({ address })
const nonce = () => chain.client.getTransactionCount({ address: keeperAddress })
const isNoOp = ({ input }) => input === '0x'
const done = (lobbyId) => until(() => dutiesOf(lobbyId)).toMatchObject([{ status: 'DONE' }])
const onSend = (answer) =>
  rpcWith((method, params) => (method === 'eth_sendRawTransaction' ? answer(params[0]) : undefined))
const nodeSays = (message) => Promise.reject(new RpcError('the node', { code: -32000, message }))
const lowerCase = (texts) => texts.map((text) => text.toLowerCase())

/** A refund that the keeper has sent, on a chain that mines only when told to. */
async function pendingRefund(options) {
  const lobbyId = await cancelled()
  await stopMining()
  await keep(options)
  return { lobbyId, first: await pooled() }
}

function accepted({ hash }) {
  const broadcast = database.db.selectFrom('keeperBroadcasts').select('answer').where('hash', '=', hash)
  return until(() => broadcast.execute()).toEqual([{ answer: 'ACCEPTED' }])
}

describe('the journal', () => {
  it('holds a signed transaction before any node does, and follows it to finality', async () => {
    const [lobbyId, before, spent] = [await cancelled(), await balance(), await settledSpend()]
    const journalled = []
    const rpc = onSend(async (raw) => {
      journalled.push(
        await database.db.selectFrom('keeperBroadcasts').select('raw').where('hash', '=', keccak256(raw)).execute(),
      )
      expect(journalled.at(-1)).toEqual([{ raw }])
      return chain.rpc.request('eth_sendRawTransaction', [raw])
    })
    await keep({ rpc, resendMs: 2000 })
    await done(lobbyId)
    expect(journalled.map(({ length }) => length)).toEqual([1])
    const [{ hash }] = await sentTo(lobbyId)
    const { gasUsed } = await chain.client.getTransactionReceipt({ hash })
    const gasCost = before - (await balance())
    expect((await settledSpend()) - spent).toBe(gasCost)
    expect(await dutiesOf(lobbyId)).toMatchObject([
      { why: expect.stringContaining('cancelled'), transactionHash: hash, gasUsed, gasCost },
    ])
    await mine(70)
    await until(async () => (await journal()).at(-1).status).toBe('FINAL')
  })

  it('leaves no gap when the process dies between taking a nonce and broadcasting', async () => {
    const [first, start] = [await cancelled(), await nonce()]
    await keep({ rpc: onSend(() => Promise.reject(new EndpointFault('the node', 'timeout', 'hangs'))) })
    await until(() => dutiesOf(first)).toMatchObject([{ status: 'SENT' }])
    await stopKeeper()
    const second = await cancelled()
    await keep()
    for (const lobbyId of [first, second]) await expectCalls(lobbyId, ['claimRefund'])
    expect(await nonce()).toBe(start + 2)
  })

  it('gives three workers that share a key one nonce and one duty each', async () => {
    const lobbies = []
    for (let count = 0; count < 6; count++)
      lobbies.push(await startClock({ actor: zeroAddress, due: TURN * (count + 1) }))
    await stopMining()
    await keep()
    const others = await Promise.all([1, 2].map(() => startRoles(chain, database, { roles: ['workers'], redisUrl })))
    const start = await nonce()
    try {
      for (const count of lobbies.keys()) {
        await passTimeUnmined(TURN + 1)
        await until(async () => (await pool()).length).toBe(count + 1)
      }
      expect((await pool()).map(({ nonce }) => nonce - start)).toEqual([0, 1, 2, 3, 4, 5])
      await mine()
      for (const lobbyId of lobbies) await done(lobbyId)
    } finally {
      await Promise.all(others.map(({ stop }) => stop()))
    }
    for (const lobbyId of lobbies) expect(await callsTo(lobbyId)).toEqual(['ADVANCE'])
  })

  it.each([
    ['waits for a pending transaction, and does not do its duty again', true],
    ['replaces a transaction that is stuck with a no-op', false],
  ])('once lost, %s', async (_, isMined) => {
    const { lobbyId } = await pendingRefund()
    await stopKeeper()
    await sql`truncate keeper_transactions, keeper_keys, duties, gas_spend cascade`.execute(database.db)
    const blindToPool = (method, params) =>
      method === 'eth_estimateGas' ? chain.rpc.request(method, [params[0], 'latest']) : undefined
    await keep({ rpc: rpcWith(blindToPool), resendMs: isMined ? 1000 : 50 })
    await until(() => dutiesOf(lobbyId)).toMatchObject([{ status: 'DUE' }])
    if (!isMined) await pooled(isNoOp)
    await until(journal).toMatchObject([{ calls: [] }])
    await mine()
    await chain.client.setAutomine(true)
    await expectCalls(lobbyId, ['claimRefund'])
    // The planner sees the refund first, or else a worker's simulation does.
    const unsent = { status: expect.toBeOneOf(['MOOT', 'REFUSED']), transactionHash: null, closedAt: expect.any(Date) }
    await until(() => dutiesOf(lobbyId)).toMatchObject([isMined ? unsent : { status: 'DONE' }])
  })
})

describe('a pending transaction', () => {
  const expectRaised = (next, last) => {
    expect(next.nonce).toBe(last.nonce)
    for (const fee of ['maxFee', 'tip']) expect(next[fee] * 10n).toBeGreaterThanOrEqual(last[fee] * 11n)
  }

  it('is sent again, at higher fees, once the node has dropped it', async () => {
    const { lobbyId, first } = await pendingRefund()
    await accepted(first)
    await chain.client.dropTransaction(first)
    expectRaised(await pooled(), first)
    await mine()
    await done(lobbyId)
    expect(await attemptsOf(lobbyId)).toMatchObject([{ status: 'DONE' }])
  })

  it('is not taken back for its own effect, when its offer lands while it is being looked for', async () => {
    const lobbyId = await cancelled()
    await stopMining()
    const offered = []
    let looks = 0
    const rpc = rpcWith((method, [first] = []) => {
      if (method === 'eth_sendRawTransaction') return Promise.resolve(keccak256(offered[offered.push(first) - 1]))
      if (method !== 'eth_getTransactionByHash' || ++looks > 1) return undefined
      return chain.rpc.request('eth_sendRawTransaction', [offered[0]]).then(() => null)
    })
    await keep({ rpc })
    await until(() => looks).toBeGreaterThan(2)
    expect(offered).toHaveLength(1)
    await mine()
    await done(lobbyId)
  })

  it('is not raised while no node answers, however often it is offered', async () => {
    const [lobbyId, offered] = [await cancelled(), []]
    const rpc = onSend((raw) =>
      offered.push(raw) > 3 ? undefined : Promise.reject(new EndpointFault('the node', 'timeout', 'hangs')),
    )
    await keep({ rpc })
    await done(lobbyId)
    expect([offered.length, new Set(offered).size]).toEqual([4, 1])
  })

  it('follows a rising base fee up to the cap, and no further', async () => {
    const cap = parseGwei('100')
    const { lobbyId, first } = await pendingRefund({ policy: { maxFeePerGas: cap } })
    await mineAt(parseGwei('20'))
    const second = await pooled(({ maxFee }) => maxFee > parseGwei('20'))
    expectRaised(second, first)
    await mineAt(parseGwei('90'))
    expectRaised(await pooled(({ maxFee }) => maxFee === cap), second)
    for (let count = 0; count < 4; count++) await mineAt(parseGwei('400'))
    await caughtUp(chain, database, { replay: false })
    await mineAt(parseGwei('50'))
    await chain.client.setAutomine(true)
    await done(lobbyId)
    const highest = database.db.selectFrom('keeperBroadcasts').select(({ fn }) => fn.max('maxFeePerGas').as('fee'))
    expect(await highest.execute()).toEqual([{ fee: cap }])
  })

  it('is found by an earlier hash, if that is the one that is mined', async () => {
    const sent = []
    const rpc = onSend((raw) => (sent.push(raw) === 1 ? undefined : nodeSays('replacement transaction underpriced')))
    const { lobbyId, first } = await pendingRefund({ rpc })
    await mineAt(parseGwei('20'))
    await until(() => sent.length).toBeGreaterThan(2)
    await mineAt(1n)
    // anvil has dropped it, and another node has not.
    await chain.rpc.request('eth_sendRawTransaction', [sent[0]])
    await mine()
    await until(() => dutiesOf(lobbyId)).toMatchObject([{ status: 'DONE', transactionHash: first.hash }])
  })

  it.each(['already known', 'nonce too low', 'transaction underpriced'])(
    'is not taken for mined at "%s"',
    async (words) => {
      const lobbyId = await cancelled()
      let sent = 0
      await keep({ rpc: onSend(() => (sent++ === 0 ? nodeSays(words) : undefined)) })
      await done(lobbyId)
      expect(await callsTo(lobbyId)).toEqual(['claimRefund'])
    },
  )

  it('that the node will never take gives its nonce to a no-op, and its duty to another', async () => {
    const lobbyId = await cancelled()
    let isRefusing = true
    const rpc = onSend((raw) => {
      isRefusing &&= raw.length > 300
      return isRefusing ? nodeSays('oversized data') : undefined
    })
    await keep({ rpc })
    await done(lobbyId)
    await sentTo(lobbyId)
    expect(transactions.slice(-2)).toMatchObject([{ call: 'no-op' }, { call: 'claimRefund' }])
    expect(warnings).toEqual([expect.stringContaining('oversized data')])
    await settledSpend()
  })

  it('is replaced by a no-op once a rival has done its duty', async () => {
    const { lobbyId, first } = await pendingRefund({ resendMs: 2000 })
    await chain.client.setNextBlockBaseFeePerGas({ baseFeePerGas: parseGwei('20') })
    const refund = chain.writeHub(carol, 'claimRefund', lobbyId, alice)
    await until(async () => (await pool(carol)).length).toBe(1)
    await mine()
    await refund
    expectRaised(await pooled(isNoOp), first)
    await mine()
    await until(() => attemptsOf(lobbyId)).toMatchObject([{ status: 'MOOT', gasUsed: 21_000n }])
    expect([await callsTo(lobbyId), warnings]).toEqual([[], []])
    await settledSpend()
  })

  it('loses from its batch only the call that went stale', async () => {
    const lobbyId = await cancelled([alice, bob, carol])
    await stopMining()
    await keep()
    const first = await pooled()
    await chain.client.setNextBlockBaseFeePerGas({ baseFeePerGas: parseGwei('20') })
    const refund = chain.writeHub(carol, 'claimRefund', lobbyId, carol)
    await until(async () => (await pool(carol)).length).toBe(1)
    await mine()
    await refund
    await pooled(({ input }) => input.length < first.input.length)
    await mine()
    await expectCalls(lobbyId, ['claimRefund', 'claimRefund'])
    await settledSpend()
    expect((await dutiesOf(lobbyId)).find(({ player }) => player === carol)).toMatchObject({
      status: 'MOOT',
      gasUsed: 0n,
    })
  })

  it('is sent again when a reorg has taken it back, and paid for once', async () => {
    const lobbyId = await startClock({ actor: zeroAddress })
    await chain.passTime(TURN + 1)
    await mine()
    const [before, spent] = [await balance(), await settledSpend()]
    await keep()
    await done(lobbyId)
    const [{ transactionHash }] = await dutiesOf(lobbyId)
    await chain.rpc.request('anvil_reorg', [1, []])
    await until(() => dutiesOf(lobbyId)).toMatchObject([
      { status: 'DONE', transactionHash: expect.not.stringMatching(transactionHash) },
    ])
    expect((await settledSpend()) - spent).toBe(before - (await balance()))
    expect(await attemptsOf(lobbyId)).toHaveLength(1)
    await forgetCalls()
  })

  it('is not sent twice when the queue is wiped under it, and nothing is lost', async () => {
    const { lobbyId } = await pendingRefund()
    if (redisUrl) {
      const redis = new Redis(redisUrl)
      await redis.flushdb().finally(() => redis.disconnect())
    } else await sql`delete from bullmq.job`.execute(database.db)
    await chain.client.setAutomine(true)
    const later = await cancelled()
    for (const one of [lobbyId, later]) await expectCalls(one, ['claimRefund'])
  })
})

describe('keys', () => {
  it('share the load', async () => {
    await keep({ keys: keeperKeys.slice(0, 2) })
    await settledSpend()
    const senders = []
    for (let count = 0; count < 2; count++) {
      const lobbyId = await cancelled()
      await done(lobbyId)
      senders.push((await sentTo(lobbyId))[0].from)
    }
    expect(senders.sort()).toEqual([keeperAddress, secondAddress].sort())
  })

  it('hand the duties of one with no gas money to another', async () => {
    const lobbyId = await cancelled([alice, bob])
    await keep({ keys: [keeperKeys[2], keeperKeys[0]] })
    await expectCalls(lobbyId, ['claimRefund', 'claimRefund'])
    expect(lowerCase(warnings)).toEqual([expect.stringContaining(poorAddress)])
  })

  it('do so too on a node that simulates nothing for an empty key', async () => {
    const lobbyId = await cancelled()
    const isPoor = (method, params) => method === 'eth_estimateGas' && params[0].from === poorAddress
    const rpc = rpcWith((...call) => (isPoor(...call) ? nodeSays('insufficient funds for transfer') : undefined))
    await keep({ rpc, keys: [keeperKeys[2], keeperKeys[0]] })
    await done(lobbyId)
    expect(await attemptsOf(lobbyId)).toMatchObject([{ status: 'DONE' }])
    expect(lowerCase(warnings)).toEqual([expect.stringContaining(poorAddress)])
  })

  it('warn once of having no gas money, and go on when funded', async () => {
    const lobbyId = await cancelled([alice, bob, carol])
    await keep({ keys: [keeperKeys[2]] })
    await until(async () => (await dutiesOf(lobbyId)).map(({ status }) => status)).toEqual(Array(3).fill('FAILED'))
    const { keys } = await readKeeperStatus(database.db)
    expect(keys).toContainEqual(expect.objectContaining({ address: poorAddress, isLow: true, pending: 0 }))
    await chain.client.setBalance({ address: poorAddress, value: 10n ** 24n })
    await expectCalls(lobbyId, Array(3).fill('claimRefund'))
    expect(lowerCase(warnings)).toEqual([expect.stringContaining(poorAddress)])
  })

  it('go on, with a warning, when someone else takes a pending nonce', async () => {
    const lobbyId = await startClock({ actor: zeroAddress })
    await chain.passTime(TURN + 1)
    let theirs
    const rpc = onSend((raw) => {
      if (theirs) return undefined
      theirs = chain.transact(keeperAddress, { to: keeperAddress, data: '0x' })
      return theirs.then(() => chain.rpc.request('eth_sendRawTransaction', [raw], { isFinal: () => true }))
    })
    await keep({ rpc })
    await expectCalls(lobbyId, ['ADVANCE'])
    expect(warnings).toEqual([expect.stringContaining('not in the journal')])
    const { keys } = await readKeeperStatus(database.db)
    expect(keys.find(({ address }) => address === keeperAddress).usedElsewhereAt).not.toBeNull()
    await settledSpend()
  })

  it("fill the gap that someone else's dropped transaction leaves", async () => {
    const lobbyId = await startClock({ due: 0, forfeit: TURN })
    await keep()
    // A keeper that is still starting would adopt their transaction, and wait for it.
    await done(await cancelled())
    await stopMining()
    await caughtUp(chain, database, { replay: false })
    const hash = await chain.rpc.request('eth_sendTransaction', [
      { from: keeperAddress, to: alice, maxFeePerGas: '0x77359400' },
    ])
    await passTimeUnmined(TURN + 1)
    await pooled(({ input }) => input.includes(encodeLivenessAction('FORFEIT').slice(2, 10)))
    await chain.client.dropTransaction({ hash })
    await pooled(isNoOp)
    await chain.client.setAutomine(true)
    await expectCalls(lobbyId, ['FORFEIT'])
  })
})

describe('workers that tend one key', () => {
  it('do not each raise a version that another has just signed, and the node has yet to see', async () => {
    const { db } = database
    const { lobbyId, first } = await pendingRefund({ resendMs: 60_000 })
    await accepted(first)
    await stopKeeper()
    await chain.client.dropTransaction({ hash: first.hash })
    await mine()
    // A duty that has closed, as a skip does once its forfeit is due, is looked at without the usual wait.
    await sql`update duties set closed_at = now() where lobby_id = ${lobbyId}`.execute(db)

    const offered = []
    const rpc = onSend(async (raw) => offered.push(raw))
    const parts = keeperParts({ ...chain, db, rpc, randomnessSecret: chain.keeperKey, engines: [], policy: {}, log })
    const { signal } = new AbortController()
    const tender = { ...parts, stillAllowed: stillAllowed(parts), report() {}, resendMs: 60_000, signal }
    const key = { address: keeperAddress, account: privateKeyToAccount(chain.keeperKey), chainId: chain.chainId }
    for (let worker = 0; worker < 3; worker++) await createTender(tender, key)()
    expect(offered).toHaveLength(1)

    await chain.client.setAutomine(true)
    await keep()
    await expectCalls(lobbyId, ['claimRefund'])
  })
})
