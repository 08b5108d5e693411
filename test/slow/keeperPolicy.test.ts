import { sql } from 'kysely'
import pino from 'pino'
import { concat, numberToHex, parseEther, parseGwei, zeroAddress } from 'viem'
import { beforeAll, beforeEach, describe, expect, it, vi } from 'vitest'
import { BATCHER_ADDRESS, CREATE2_PROXY } from '../../chain/batcher.js'
import { deriveRandomnessSecret } from '../../chain/blsKey.js'
import { readKeeperStatus } from '../../db/readKeeperStatus.js'
import { readStuck } from '../../db/readStuck.js'
import { builtInEngines } from '../../engine/index.js'
import { createPruner } from '../../workers/record/createPruner.js'
import { runDry } from '../../workers/runDry.js'
import { L1_FEE_ORACLES } from '../../workers/send/createL1Pricer.js'
import { findRefused } from '../../workers/stuck/findRefused.js'
import { attemptsOf, journal, mine, mineAt, pool, pooled, stopMining } from '../keeper/pool.js'
import {
  act,
  alice,
  bob,
  callsTo,
  cancel,
  cancelled,
  carol,
  chain,
  DAY,
  database,
  dutiesOf,
  endBackoff,
  expectCalls,
  expectNoMoreThan,
  FORFEIT,
  forgetCalls,
  HOUR,
  keep,
  keeperAddress,
  keeperKeys,
  phaseOf,
  reasonsOf,
  rpcWith,
  secondAddress,
  sentTo,
  staked,
  startClock,
  stopKeeper,
  TURN,
  transactions,
  until,
  warnings,
} from '../keeper/rig.js'
import { mockArtifact } from '../support/chain.js'
import { caughtUp } from '../support/roles.js'

const times = async (count, make) => {
  const made = []
  while (made.length < count) made.push(await make())
  return made
}
const statusesOf = async (lobbyId) => (await dutiesOf(lobbyId)).map(({ status }) => status).sort()
const hashesOf = async (lobbies) => new Set((await sentTo(...lobbies)).map(({ hash }) => hash))
const forgetSpending = () => sql`delete from gas_spend`.execute(database.db)

async function overdue(count, options) {
  const lobbies = await times(count, () => startClock({ actor: zeroAddress, ...options }))
  await chain.passTime(TURN + 1)
  return lobbies
}

async function listed(name, args) {
  const game = await chain.deployMock(name, args)
  await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
  return game
}

async function blacklisting() {
  const stakeToken = await chain.deployMock('BlacklistToken')
  await chain.writeHub(chain.owner, 'setToken', stakeToken, true)
  for (const player of [alice, bob, carol]) await chain.equip(player, stakeToken)
  const list = (player, isListed = true) =>
    chain.write(chain.owner, stakeToken, mockArtifact('BlacklistToken').abi, 'setBlacklisted', [player, isListed])
  return { stakeToken, list }
}

describe('batches', () => {
  it('are made by a contract whose address never changes', () => {
    expect(BATCHER_ADDRESS).toBe('0xd73f0f109878d6a683e72fc37ce20ac84d068f8c')
  })

  it('carry the moves of many lobbies, with those that only a second action allows', async () => {
    const [unfilled, full] = [
      await times(2, () => chain.seatBones({ seats: [carol] })),
      await times(2, chain.seatBones),
    ]
    await chain.passTime(DAY)
    await keep({ policy: { duties: ['start', 'cancel'] } })
    for (const lobbyId of full) await expectCalls(lobbyId, ['startLobby'])
    for (const lobbyId of unfilled) await expectCalls(lobbyId, ['cancelLobby'])
    expect([(await hashesOf(full)).size, (await hashesOf(unfilled)).size]).toEqual([1, 1])
    await stopKeeper()

    await keep()
    for (const lobbyId of full) await expectCalls(lobbyId, ['startLobby', 'deliver'])
    expect((await hashesOf(full)).size).toBe(2)
    await chain.passTime(DAY)
    for (const lobbyId of full) await until(() => phaseOf(lobbyId)).toBe('RESOLVED')
  })

  it('leave out a call that would fail, and lose only the one that fails when mined', async () => {
    const { stakeToken, list } = await blacklisting()
    const lobbyId = await staked([alice, bob, carol], { stakeToken })
    await cancel(lobbyId)
    await list(alice)
    let late
    const rpc = rpcWith((method, params) => {
      if (method !== 'eth_sendRawTransaction' || late) return undefined
      late = list(bob)
      return late.then(() => chain.rpc.request(method, params))
    })
    // The tender would otherwise take Bob's call out of the transaction that is held back.
    await keep({ rpc, resendMs: 60_000 })
    await until(async () => (await attemptsOf(lobbyId)).map(({ status }) => status)).toEqual(
      expect.arrayContaining(['REFUSED', 'FAILED', 'DONE']),
    )
    expect((await sentTo(lobbyId)).map(({ status }) => status).sort()).toEqual(['reverted', 'success'])
    expect(await chain.readHub('isRefunded', lobbyId, carol)).toBe(true)
    await forgetCalls()
    for (const player of [alice, bob]) await list(player, false)
    await expectCalls(lobbyId, ['claimRefund', 'claimRefund'])
  })

  it('leave a call the gas to park a payout, which is far more than it uses', async () => {
    const { stakeToken, list } = await blacklisting()
    const lobbies = await overdue(3, { stakeToken })
    await list(alice)
    await keep({ policy: { duties: ['advance'] } })
    for (const lobbyId of lobbies) await expectCalls(lobbyId, ['ADVANCE'])
    expect((await hashesOf(lobbies)).size).toBe(1)
    await list(alice, false)
  })

  it.each([
    ['pays its caller', true, {}],
    ['refuses a contract', false, {}],
    ['is set not to be batched', undefined, { batch: false }],
  ])('are not used for a game that %s', async (_, paysCaller, policy) => {
    const game = paysCaller === undefined ? undefined : await listed('CallerGame', [paysCaller])
    const lobbies = await overdue(2, { game })
    await keep({ policy })
    for (const lobbyId of lobbies)
      await until(() => sentTo(lobbyId)).toMatchObject([{ call: 'ADVANCE', isBatched: false }])
    expect(await chain.balanceOf(BATCHER_ADDRESS)).toBe(0n)
  })

  it.each([
    ['deploy their contract on a chain that lacks it', [BATCHER_ADDRESS], true],
    ['are done without on a chain that cannot have it', [BATCHER_ADDRESS, CREATE2_PROXY], false],
  ])('%s', async (_, missing, isBatched) => {
    const codes = await Promise.all(missing.map((address) => chain.client.getCode({ address })))
    for (const address of missing) await chain.client.setCode({ address, bytecode: '0x' })
    await chain.client.setNonce({ address: BATCHER_ADDRESS, nonce: 0 })
    const lobbyId = await cancelled([alice, bob])
    await keep()
    await until(() => sentTo(lobbyId)).toMatchObject([{ isBatched }, { isBatched }])
    expect(transactions.filter(({ call }) => call === 'deploy')).toHaveLength(1)
    for (const [index, address] of missing.entries()) await chain.client.setCode({ address, bytecode: codes[index] })
  })
})

describe('policy', () => {
  it('leaves a small pot and a small claim, says why, and takes them up under a new policy', async () => {
    const [[small], refund] = [await overdue(1), await cancelled([alice, bob, bob])]
    await keep({ policy: { minPot: { [chain.token]: 2001n }, minClaim: 2000n } })
    await until(() => statusesOf(refund)).toEqual(['DONE', 'LEFT'])
    expect(await reasonsOf(refund)).toContain("Its sum of 1000 is below the policy's minClaim of 2000")
    expect(await dutiesOf(small)).toMatchObject([{ status: 'LEFT', reason: expect.stringContaining('minPot of 2001') }])
    await stopKeeper()
    await keep()
    await expectCalls(small, ['ADVANCE'])
    await expectCalls(refund, ['claimRefund', 'claimRefund'])
  })

  it('stops what is already open, under a tighter policy', async () => {
    const [[small], refund] = [await overdue(1), await cancelled()]
    await keep({ policy: { callBudget: 1n } })
    for (const lobbyId of [small, refund]) await until(() => statusesOf(lobbyId)).toEqual(['OVER_BUDGET'])
    await stopKeeper()
    await keep({ policy: { minPot: 2001n, minClaim: 2000n } })
    await until(() => reasonsOf(refund)).toContain('minClaim')
    await until(() => reasonsOf(small)).toContain('minPot')
    expect(await sentTo(small, refund)).toEqual([])
    await stopKeeper()
    await keep()
    await expectCalls(small, ['ADVANCE'])
    await expectCalls(refund, ['claimRefund'])
  })

  it('leaves a payment that was on its way when the policy came to forbid it, and then lost its nonce', async () => {
    const lobbyId = await cancelled()
    await stopMining()
    await keep({ resendMs: 60_000 })
    const { hash } = await pooled()
    await stopKeeper()
    await chain.client.dropTransaction({ hash })
    await chain.client.setAutomine(true)
    await chain.transact(keeperAddress, { to: keeperAddress, data: '0x' })
    await keep({ policy: { minClaim: 2000n } })
    await until(() => dutiesOf(lobbyId)).toMatchObject([
      { status: 'LEFT', reason: expect.stringContaining('minClaim') },
    ])
    expect(await sentTo(lobbyId)).toEqual([])
    await stopKeeper()
    await keep()
    await expectCalls(lobbyId, ['claimRefund'])
  })

  it('sends a call that only just fits a transaction', async () => {
    const lobbyId = await cancelled()
    await keep({ rpc: rpcWith((method) => (method === 'eth_estimateGas' ? Promise.resolve('0xf00000') : undefined)) })
    await expectCalls(lobbyId, ['claimRefund'])
    const [{ hash }] = await sentTo(lobbyId)
    expect((await chain.client.getTransaction({ hash })).gas).toBe(2n ** 24n)
  })

  it("frees a retired key's duties for another", async () => {
    const lobbyId = await cancelled()
    await stopMining()
    await keep({ keys: [keeperKeys[1]], resendMs: 60_000 })
    await until(async () => (await pool(secondAddress)).length).toBe(1)
    await stopKeeper()
    await chain.client.dropTransaction((await pool(secondAddress))[0])
    await chain.client.setAutomine(true)
    await sql`update keeper_keys set seen_at = now() - interval '11 minutes'`.execute(database.db)
    await keep({ resendMs: 50 })
    await until(() => sentTo(lobbyId)).toMatchObject([{ from: keeperAddress }])
    expect((await attemptsOf(lobbyId))[0].reason).toContain('No worker holds the key')
  })

  it('gives lobbies below minPot nothing but randomness, from a tenth of the budget, and goes on serving real ones', async () => {
    const free = await times(6, () => chain.seatBones({ stake: 0n }))
    for (const lobbyId of free.slice(1)) await chain.writeHub(alice, 'startLobby', lobbyId, '0x')
    await chain.passTime(TURN)
    await forgetSpending()
    const [before, dayBudget] = [await chain.client.getBalance({ address: keeperAddress }), parseGwei('7000000')]
    await keep({ policy: { dayBudget, minPot: 1n } })
    const statuses = async () => new Set((await Promise.all(free.map(statusesOf))).flat())
    await until(statuses).toEqual(new Set(['DONE', 'LEFT', 'OVER_BUDGET']))
    await chain.passTime(DAY / 2)
    await caughtUp(chain, database, { replay: false })
    expect(before - (await chain.client.getBalance({ address: keeperAddress }))).toBeLessThan(dayBudget / 10n)
    await expectCalls((await overdue(1))[0], ['ADVANCE'])
    expect(new Set(transactions.filter(({ lobbyId }) => free.includes(lobbyId)).map(({ call }) => call))).toEqual(
      new Set(['deliver']),
    )
    expect(warnings).toContainEqual(expect.stringContaining('10% of the dayBudget'))
    for (const lobbyId of free) await chain.writeHub(alice, 'cancelLobby', lobbyId, '0x').catch(() => {})
  })

  it.each([
    ['callBudget', { policy: { callBudget: parseGwei('20000') } }],
    ['lobbyBudget', { policy: { lobbyBudget: parseGwei('20000') } }],
    ['the dayBudget', { policy: { dayBudget: parseGwei('20000') } }],
    ["game's dayBudget", { games: [{ engine: builtInEngines[0], keeper: { dayBudget: parseGwei('20000') } }] }],
    ['maxFeePerGas', { policy: { maxFeePerGas: 1000n } }],
  ])('sends nothing past %s, and says so', async (name, options) => {
    const lobbyId = await chain.seatBones({ seats: [alice] })
    await cancel(lobbyId)
    await forgetSpending()
    await keep(options)
    await until(() => dutiesOf(lobbyId)).toMatchObject([
      { status: 'OVER_BUDGET', reason: expect.stringContaining(name) },
    ])
    if (name === 'lobbyBudget') {
      await until(async () => (await endBackoff()) && (await dutiesOf(lobbyId))[0].attempts).toBeGreaterThan(4)
      expect(await findRefused(database.db)).toEqual([])
      await sql`update duties set opened_at = opened_at - interval '10 minutes'`.execute(database.db)
      const stuck = async () => (await readStuck(database.db, 10)).lobbies
      await until(stuck).toMatchObject([{ lobbyId, reason: expect.stringContaining(name) }])
    }
    expect(await callsTo(lobbyId)).toEqual([])
    await stopKeeper()
    await keep()
    await expectCalls(lobbyId, ['claimRefund'])
  })

  it('takes back a call that a fee spike has put past its budget, so that it holds up no other', async () => {
    const lobbyId = await cancelled()
    await stopMining()
    await keep({ policy: { callBudget: parseEther('0.001') } })
    await pooled()
    await mineAt(parseGwei('100'))
    await pooled(({ input }) => input === '0x')
    await mine()
    await until(() => reasonsOf(lobbyId)).toContain('callBudget')
    await mineAt(1n)
    await chain.client.setAutomine(true)
    await expectCalls(lobbyId, ['claimRefund'])
  })

  it("counts a rollup's L1 data fee, before and after", async () => {
    const [l1Fee, [address]] = [parseEther('0.01'), L1_FEE_ORACLES]
    // PUSH32 fee, and return it.
    await chain.client.setCode({
      address,
      bytecode: concat(['0x7f', numberToHex(l1Fee, { size: 32 }), '0x5f5260205ff3']),
    })
    const rpc = rpcWith((method, params) =>
      method === 'eth_getTransactionReceipt'
        ? chain.rpc.request(method, params).then((receipt) => receipt && { ...receipt, l1Fee: numberToHex(l1Fee) })
        : undefined,
    )
    const lobbyId = await cancelled()
    await keep({ rpc, policy: { callBudget: l1Fee } })
    await until(() => reasonsOf(lobbyId)).toContain('callBudget')
    await stopKeeper()
    const before = await chain.client.getBalance({ address: keeperAddress })
    await keep({ rpc, policy: { callBudget: 2n * l1Fee } })
    await until(() => statusesOf(lobbyId)).toEqual(['DONE'])
    const forGas = before - (await chain.client.getBalance({ address: keeperAddress }))
    expect(await dutiesOf(lobbyId)).toMatchObject([{ gasCost: forGas + l1Fee }])
    await chain.client.setCode({ address, bytecode: '0x' })
  })

  it('gives players a grace period after a halt, through a restart, and none after an ordinary deadline', async () => {
    const policy = { graceSeconds: 300, haltSeconds: 2 * TURN }
    const [back, gone] = await times(2, () => startClock({ due: 0 }))
    await keep({ policy })
    await expectNoMoreThan(gone, [])
    await chain.passTime(FORFEIT + HOUR)
    await until(() => reasonsOf(gone)).toContain('its players have until')
    await stopKeeper()
    await chain.passTime(150)
    await keep({ policy })
    await act(bob, back, '0x')
    await expectNoMoreThan(gone, [])
    await chain.passTime(150)
    await expectCalls(gone, ['FORFEIT'])
    expect(await callsTo(back)).toEqual([])
    await cancel(back)
    await expectCalls((await overdue(1))[0], ['ADVANCE'])
  })

  it('holds still while the indexer is far behind', async () => {
    const lobbyId = await cancelled()
    await caughtUp(chain, database, { replay: false })
    // With the lease taken, the real indexer can write nothing. The lock waits for a write that has begun.
    await sql`
      update leases set holder = 'another', expires_at = 'infinity'
      where role = (select role from leases where role = 'indexer' for update)`.execute(database.db)
    await sql`update chain set head_block = head_block + 1000`.execute(database.db)
    await keep({ isBehind: true })
    await until(async () => (await readKeeperStatus(database.db))?.holding).toContain('1000 blocks behind')
    expect([await dutiesOf(lobbyId), await pool()]).toEqual([[], []])
    await sql`delete from leases where role = 'indexer'`.execute(database.db)
    await mine()
    await expectCalls(lobbyId, ['claimRefund'])
  })
})

const rowsOf = async (query) => (await query.execute(database.db)).rows

describe('raised fees', () => {
  const [budget, duties] = [parseEther('0.001'), ['refund']]
  const isNoOp = ({ input }) => input === '0x'

  // Whatever earlier tests have left due or pending would share a batch, and a budget.
  beforeAll(async () => {
    const lobbyId = await cancelled()
    await keep()
    const unsettled = sql`
      select from keeper_transactions where status = 'PENDING' and sender = ${keeperAddress}
      union all select from duties
      where closed_at is null and retry_at is not null and kind = 'refund'`
    const isSettled = async () => (await statusesOf(lobbyId)).includes('DONE') && (await rowsOf(unsettled)).length === 0
    await vi.waitUntil(isSettled, { timeout: 20_000 }).finally(stopKeeper)
  })
  beforeEach(() => forgetSpending())

  async function expectRefundOnceFeesFall(lobbyId) {
    await mineAt(1n)
    await chain.client.setAutomine(true)
    await until(async () => (await endBackoff()) && statusesOf(lobbyId)).toEqual(['DONE'])
    expect(await callsTo(lobbyId)).toEqual(['claimRefund'])
  }

  it.each(['lobbyBudget', 'dayBudget'])(
    'are set aside from the %s, and past it give way to a no-op that strands nothing',
    async (name) => {
      const lobbyId = await cancelled()
      await stopMining()
      await keep({ policy: { duties, [name]: budget } })
      await pooled()
      await mineAt(parseGwei('3'))
      const { maxFee } = await pooled(({ maxFee }) => maxFee > parseGwei('5'))
      const { gas, reserved } = (await journal()).at(-1)
      expect(reserved).toBe(gas * maxFee)
      expect(await attemptsOf(lobbyId)).toMatchObject([{ cost: reserved }])
      expect(await rowsOf(sql`select sum(cost) from gas_spend`)).toEqual([{ sum: reserved }])

      await mineAt(parseGwei('100'))
      expect(await pooled(({ maxFee }) => maxFee > parseGwei('100'))).toSatisfy(isNoOp)
      await mine()
      await until(() => reasonsOf(lobbyId)).toContain(name)
      const [{ status, cost }] = await attemptsOf(lobbyId)
      expect([status, cost > budget]).toEqual(['MOOT', true])
      expect(await rowsOf(sql`select sum(cost) from gas_spend`)).toEqual([{ sum: cost }])

      if (name === 'dayBudget') await sql`update gas_spend set hour = hour - interval '1 day'`.execute(database.db)
      await expectRefundOnceFeesFall(lobbyId)
    },
  )

  it('cost a batch only the call whose game cannot pay them', async () => {
    const [poor, rich] = [await chain.seatBones({ seats: [alice] }), await cancelled()]
    await cancel(poor)
    await stopMining()
    await keep({ policy: { duties }, games: [{ engine: builtInEngines[0], keeper: { dayBudget: budget } }] })
    await pooled()
    expect((await journal()).at(-1).calls).toHaveLength(2)
    await mineAt(parseGwei('100'))
    await pooled(({ maxFee }) => maxFee > parseGwei('100'))
    await mine()
    await until(() => reasonsOf(poor)).toContain("game's dayBudget")
    expect([await callsTo(poor), await callsTo(rich)]).toEqual([[], ['claimRefund']])
    await expectRefundOnceFeesFall(poor)
  })

  it("are not offered for a nonce that is too old to count in the day's budget", async () => {
    const lobbyId = await cancelled()
    await stopMining()
    await keep({ policy: { duties } })
    await pooled()
    await rowsOf(sql`update keeper_transactions set created_at = now() - interval '1 day' where status = 'PENDING'`)
    await mineAt(parseGwei('20'))
    expect(await pooled(({ maxFee }) => maxFee > parseGwei('20'))).toSatisfy(isNoOp)
    await mine()
    await expectRefundOnceFeesFall(lobbyId)
  })
})

it('prunes old records if told to, but none that a budget, a nonce or an open duty needs', async () => {
  const owing = await cancelled([alice, bob, bob])
  const policy = { duties: ['refund'], minClaim: 2000n }
  const [paid, young] = [await cancelled([bob, bob]), await cancelled([bob, bob])]
  await keep({ policy })
  const isClosed = async (lobbyId) =>
    (await dutiesOf(lobbyId)).some(({ status, closedAt }) => status === 'DONE' && closedAt)
  for (const lobbyId of [paid, young, owing]) await until(() => isClosed(lobbyId)).toBe(true)
  await mine(70)
  const unfinished = sql`select from keeper_transactions where status in ('PENDING', 'MINED') and sender = ${keeperAddress}`
  await until(() => rowsOf(unfinished)).toEqual([])
  const unfinal = await cancelled([bob, bob])
  await until(() => isClosed(unfinal)).toBe(true)
  await stopKeeper()

  await rowsOf(sql`update keeper_transactions set created_at = created_at - interval '31 days'`)
  await rowsOf(sql`update duties set opened_at = opened_at - interval '31 days',
    closed_at = closed_at - make_interval(days => case when lobby_id = ${young} then 29 else 31 end)`)
  const needed = () => Promise.all([young, owing, unfinal].flatMap((id) => [dutiesOf(id), attemptsOf(id)]))
  const [before, journalled] = [await needed(), await journal()]
  const prune = createPruner(database.db, 30, 3)
  while (await prune());
  expect([await dutiesOf(paid), await attemptsOf(paid), await needed()]).toEqual([[], [], before])
  const stillUsed = await rowsOf(sql`select distinct transaction_id as id from duty_attempts where transaction_id > 0`)
  expect(new Set((await journal()).map(({ id }) => id))).toEqual(new Set(stillUsed.map(({ id }) => id)))
  expect(stillUsed.length).toBeLessThan(journalled.length)

  await keep({ policy: { recordDays: 28 } })
  await until(() => dutiesOf(young)).toEqual([])
  await expectCalls(owing, ['claimRefund', 'claimRefund'])
})

describe('a dry run', () => {
  it('shows what would be sent and left, once, and changes nothing', async () => {
    const [[due], refunds] = [await overdue(1), await cancelled([alice, bob, bob, carol, carol])]
    await caughtUp(chain, database, { replay: false })
    const [lines, stop, before] = [[], new AbortController(), await journal()]
    const log = pino({}, { write: (line) => lines.push(JSON.parse(line).msg) })
    const { chainId, hub, rpc, keeperKey } = chain
    const options = { chainId, hub, rpc, log, db: database.db, engines: builtInEngines, policy: { minClaim: 2000n } }
    const running = runDry(
      { ...options, keys: [keeperKey], randomnessSecret: deriveRandomnessSecret(keeperKey) },
      stop.signal,
    )
    const about = (lobbyId) => lines.filter((line) => line.includes(`in lobby ${lobbyId}`)).sort()
    await until(() => about(refunds).length).toBe(3)
    const later = await cancelled([alice, alice])
    await until(() => about(later).length).toBe(1)
    stop.abort()
    await running

    expect(about(due)).toEqual([
      expect.stringMatching(/^Dry run: would send advance in lobby \d+ \(.* gas, about 0\.0+\d+\)\. Its deadline/),
    ])
    expect(about(refunds)).toEqual([
      expect.stringMatching(new RegExp(`would not send refund for ${alice} .*minClaim`)),
      ...Array(2).fill(expect.stringContaining('would send refund for')),
    ])
    expect([await callsTo(due), await dutiesOf(refunds), await journal()]).toEqual([[], [], before])
  })
})
