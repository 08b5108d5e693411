import { encodeFunctionData, toFunctionSelector } from 'viem'
import { afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { readAgentFigures } from '../../cli/metrics/readAgentFigures.js'
import { devKey } from '../../devnet/devKeys.js'
import { cardsRevealed, encodeLivenessAction, pvpHubAbi } from '../../engine/index.js'
import { createQueue } from '../../workers/createQueue.js'
import {
  allowanceOf,
  CONFIRMATIONS,
  chain,
  cli,
  DEALER_SECONDS,
  database,
  dealer,
  dealerHasLooked,
  deliver,
  errandsOf,
  game,
  holdRequests,
  holds,
  house,
  isPooled,
  killDealers,
  mine,
  mineUntil,
  phaseOf,
  readTraces,
  redisUrl,
  requests,
  rowOf,
  seatTable,
  secretsOf,
  stageOf,
  startDealer,
  stateOf,
  stopIndexer,
  until,
} from '../dealer/rig.js'
import { log } from '../support/chain.js'
import { deployPushflip, pushflipConfig, pushflipEntry, pushflipMoves } from '../support/pushflip.js'
import { caughtUp, startRoles } from '../support/roles.js'

const BURN = '0x000000000000000000000000000000000000dead'

async function startKeeper() {
  const keeper = await startRoles(chain, database, { roles: ['workers'], redisUrl, resendMs: 200 })
  onTestFinished(keeper.stop)
}

const balancesOf = (addresses) => Promise.all(addresses.map((address) => chain.balanceOf(address)))
const heldBy = async ({ lobbyId }) =>
  (await database.db.selectFrom('lobbies').select('held').where('id', '=', lobbyId).executeTakeFirst())?.held
/** One of the dealer's metrics, as any process would serve it. */
async function figureOf(name) {
  const [, , samples] = (await readAgentFigures(database.db)).find((figure) => figure[0] === name)
  return samples.find(([{ address }]) => address === dealer)[1]
}
const reorgFrom = async (block, transactions = []) =>
  chain.rpc.request('anvil_reorg', [Number((await chain.client.getBlockNumber()) - block + 1n), transactions])

/** The links of revealed cards must be found, or else the search would prove nothing. */
async function expectSecretsKept({ seed, links }, revealed) {
  const traces = await readTraces()
  expect([seed, ...links.slice(revealed + 1)].filter((word) => holds(traces, word))).toEqual([])
  expect(holds(traces, links[revealed])).toBe(true)
}

afterEach(() => chain.client.setAutomine(true))

it('finishes a deal though it is killed at every stage, and its limits then allow no table', async () => {
  const table = await seatTable({ seats: chain.players.slice(2) })
  const [alice] = table.seats
  const restart = () => startDealer({ maxTables: 0, lowBalance: '1000 eth' })
  /** Kills the dealer once the node has its next transaction, and has the node lose that. */
  async function killInSend() {
    await until(isPooled).toBe(true)
    await killDealers()
    await chain.rpc.request('anvil_dropAllTransactions')
    await chain.client.setAutomine(true)
  }

  await chain.client.setAutomine(false)
  startDealer()
  await until(isPooled).toBe(true)
  await mine(CONFIRMATIONS)
  await until(() => errandsOf(table, 'JOIN')).toHaveLength(1)
  await killInSend()
  expect([await allowanceOf(dealer), (await stateOf(table)).bond]).toEqual([2000n, 0n])

  await chain.client.setAutomine(false)
  startDealer()
  for (const _ of ['the bond', 'the start'])
    await until(isPooled)
      .toBe(true)
      .then(() => mine())
  expect(await stateOf(table)).toMatchObject({ stage: 'SEED', bond: 2000n })
  await killInSend()

  restart()
  await until(() => stageOf(table)).toBe('ENTROPY')
  await killDealers()

  await deliver(table)
  restart()
  const proofs = createQueue(`proofs-${dealer.slice(2, 10)}`, { ...chain, databaseUrl: database.url, redisUrl, log })
  onTestFinished(proofs.close)
  const activeJobs = async () => (await proofs.queue.getActive()).map(({ data }) => data)
  await until(activeJobs).toEqual([{ lobbyId: String(table.lobbyId) }])
  await killDealers()
  expect(await stageOf(table)).toBe('DECK')

  restart()
  await until(() => stageOf(table)).toBe('TURN')
  await table.act(alice, pushflipMoves.hit)
  await killDealers()
  await mine(CONFIRMATIONS)
  restart()
  await until(() => stageOf(table)).toBe('TURN')

  await table.enter(alice, 250n, 'SCRY')
  await chain.client.setAutomine(false)
  await mine(CONFIRMATIONS)
  await killInSend()
  restart()
  await until(() => stageOf(table)).toBe('TURN')

  const [secrets, { seats, next }] = [await secretsOf(table), await stateOf(table)]
  expect([...seats[0].hand, next]).toEqual(secrets.cards.slice(0, 2))
  await table.stay()
  await table.stay()
  await mineUntil(() => rowOf(table)).toMatchObject({ status: 'ENDED' })
  expect([await stageOf(table), await allowanceOf(dealer)]).toEqual(['WON', 0n])
  await expectSecretsKept(secrets, 2)
  expect(await database.db.selectFrom('gasSpend').selectAll().execute()).toEqual([])
  await until(() => figureOf('agent_key_low')).toBe(true)
  await killDealers()
}, 400_000)

describe('at one table', () => {
  let table, alice, secrets, before

  it('commits to a fresh seed when a reorg takes one back', async () => {
    before = await balancesOf(chain.players.slice(0, 2))
    table = await seatTable()
    alice = table.seats[0]
    startDealer()
    await mineUntil(() => stageOf(table)).toBe('ENTROPY')
    const first = await stateOf(table)
    await until(() => errandsOf(table, 'SEED')).toMatchObject([{ status: 'MINED' }])
    await reorgFrom((await errandsOf(table, 'SEED'))[0].blockNumber)
    await until(() => errandsOf(table, 'SEED')).toMatchObject([{ isVoided: true }, { status: 'MINED' }])
    expect(await stageOf(table)).toBe('ENTROPY')
    expect((await stateOf(table)).seedHash).not.toBe(first.seedHash)
  })

  it('proves again when a reorg puts its old seed beside new entropy', async () => {
    await deliver(table)
    await until(() => stageOf(table)).toBe('TURN')
    const [first, undone] = [await stateOf(table), await secretsOf(table)]

    const [, { raw, blockNumber }] = await errandsOf(table, 'SEED')
    await reorgFrom(blockNumber, [[raw, 1]])
    expect(await stateOf(table)).toMatchObject({ stage: 'ENTROPY', seedHash: first.seedHash })
    await deliver(table)
    await until(() => stageOf(table)).toBe('TURN')

    secrets = await secretsOf(table)
    const second = await stateOf(table)
    expect(second.entropy).not.toBe(first.entropy)
    expect(second.link).toBe(secrets.links[0])
    expect((await errandsOf(table, 'DECK')).map(({ isVoided }) => isVoided)).toEqual([true, false])
    await expectSecretsKept(undone, 0)
  })

  it('reveals nothing before the depth, nor for a draw that a reorg took back', async () => {
    const { blockNumber } = await table.act(alice, pushflipMoves.hit)
    await mine(CONFIRMATIONS - 1)
    await dealerHasLooked()
    await reorgFrom(blockNumber)
    await mine(CONFIRMATIONS + 1)
    await dealerHasLooked()
    expect(await stageOf(table)).toBe('TURN')
    await expectSecretsKept(secrets, 0)
  })

  it('does not send a reveal again once a deeper reorg has taken its draw back, until it is owed', async () => {
    const { blockNumber } = await table.act(alice, pushflipMoves.hit)
    await mine(CONFIRMATIONS)
    await until(() => errandsOf(table, 'REVEAL')).toMatchObject([{ status: 'MINED' }])
    const asked = requests.length
    await reorgFrom(blockNumber)
    await until(() => errandsOf(table, 'REVEAL')).toMatchObject([{ status: 'MINED', isVoided: true }])
    expect(holds(requests.slice(asked).join(), secrets.links[1])).toBe(false)

    await table.act(alice, pushflipMoves.hit)
    await mine(CONFIRMATIONS)
    await until(async () => cardsRevealed(await stateOf(table))).toBe(1)
  })

  it('loses its bond through the keeper if it stays away, and no player loses money', async () => {
    await killDealers()
    await chain.passTime(DEALER_SECONDS / 2)
    await caughtUp(chain, database, { replay: false })
    expect(await figureOf('agent_wait_ratio')).toBe(0)

    await table.enter(alice, 250n, 'SCRY')
    await chain.client.setNextBlockTimestamp({ timestamp: (await stateOf(table)).since + BigInt(0.6 * DEALER_SECONDS) })
    await mine()
    await until(() => figureOf('agent_wait_ratio')).toBe(0.6)
    await chain.passTime(DEALER_SECONDS / 2)
    await startKeeper()
    await until(() => stageOf(table)).toBe('DEALER_FORFEITED')
    await until(() => heldBy(table)).toBe(0n)

    const { pot, protocolFeeBps } = await chain.readHub('getLobby', table.lobbyId)
    const gains = (await balancesOf(table.seats)).map((balance, seat) => balance - before[seat])
    expect(gains[0] + gains[1]).toBe(2000n - (pot * BigInt(protocolFeeBps)) / 10_000n)
    expect(gains.every((gain) => gain > 0n)).toBe(true)
    await expectSecretsKept(secrets, 1)
  })
})

it('keeps its limits across two processes and says why, and the keeper cancels what it left', async () => {
  const policy = { tokens: { [chain.token]: { maxBond: 3000, maxOpenBonds: 5000, minPay: 5 } } }
  const refused = [
    [await seatTable({ dealerPay: 4n }), /under its minPay of 5/],
    [await seatTable({ dealerPay: 5n, stake: 1501n }), /over its maxBond of 3000/],
    [await seatTable({ dealerPay: 5n, dealerSeconds: 59 }), /under its minDealerSeconds of 60/],
    [await seatTable({ dealerPay: 5n, game: await deployPushflip(chain, { anyProof: true }) }), /another key/],
  ]
  const tables = []
  for (const _ of Array(3)) tables.push(await seatTable({ dealerPay: 5n, dealerSeconds: 60_000 }))
  const [one] = [startDealer(policy), startDealer(policy)]
  const stages = () => Promise.all(tables.map(stageOf))
  await mineUntil(stages).toEqual(['ENTROPY', 'ENTROPY', 'SEATING'])
  for (const [table, reason] of [...refused, [tables[2], /would pass its maxOpenBonds of 5000/]])
    expect(await rowOf(table)).toMatchObject({ status: 'LEFT', reason: expect.stringMatching(reason) })
  expect(await allowanceOf(dealer)).toBe(0n)

  const metrics = await (await fetch(`${await one.url()}/metrics`)).text()
  expect(metrics).toContain(`potkeeper_agent_open_stake{role="dealer",address="${dealer}",token="${chain.token}"} 4000`)
  await until(() => figureOf('agent_key_low')).toBe(false)
  // Its lease is so short here that a busy machine can let it lapse.
  const stdout = await vi.waitUntil(
    () => cli.run(['status']).then(({ stdout }) => stdout.includes(`${dealer}: running`) && stdout),
    60_000,
  )
  expect(stdout).toMatch(
    new RegExp(
      `Dealer +${dealer}: running.*\n +2 tables, with .* in bonds\n[^]*Left lobby ${tables[2].lobbyId}\\. A bond`,
    ),
  )
  expect(stdout).not.toMatch(new RegExp(`Keeper +${dealer}`))

  const cancel = ({ lobbyId }) => chain.writeHub(chain.players[0], 'cancelLobby', lobbyId, '0x')
  await chain.passTime(3601)
  await cancel(tables[0])
  await mineUntil(() => stageOf(tables[2])).toBe('ENTROPY')
  await killDealers()
  await chain.passTime(3601)
  for (const table of tables.slice(1)) await cancel(table)

  await startKeeper()
  for (const [table] of refused)
    await until(async () => [await phaseOf(table), await heldBy(table)]).toEqual(['CANCELLED', 0n])
  for (const table of tables) await until(() => heldBy(table)).toBe(0n)
})

it('has the House play a match, after which the keeper pays the dealer, a sponsor and the burn address', async () => {
  const [alice, , sponsor] = chain.players
  const [unit, dealerPay] = [10n, 7n]
  const before = await balancesOf([dealer, sponsor, BURN, alice, house])
  const config = pushflipConfig({ dealer, dealerPay, unit, turnSeconds: 600, dealerSeconds: DEALER_SECONDS })
  const table = { lobbyId: await chain.open(alice, { game, config }) }
  const enter = (from, stake, ...entry) =>
    chain.writeHub(from, 'enterLobby', table.lobbyId, stake, pushflipEntry(...entry))
  await enter(sponsor, 1000n, 'BOUNTY', 'SCORE_ABOVE', 2 ** 32 - 1)
  await enter(alice, 500n * unit, 'SEAT')
  await startKeeper()
  const worker = startDealer({ confirmations: 0 }, { HOUSE_PRIVATE_KEY: devKey('house') })

  await mineUntil(() => stageOf(table)).toBe('TURN')
  await enter(alice, 25n * unit, 'SCRY')
  await until(() => stageOf(table)).toBe('TURN')
  await chain.writeHub(alice, 'submitLobbyAction', table.lobbyId, pushflipMoves.stay)
  await until(() => stageOf(table)).toBe('WON')
  await until(() => heldBy(table)).toBe(0n)

  const state = await stateOf(table)
  expect(state.seats[1]).toMatchObject({
    player: house,
    stake: 5000n,
    burned: 0,
    status: expect.stringMatching(/STAYED|BUST/),
  })
  const steps = database.db.selectFrom('steps').select('actor').where('lobbyId', '=', table.lobbyId)
  expect(await steps.orderBy('step', 'desc').executeTakeFirst()).toEqual({ actor: house })
  const { pot, protocolFeeBps } = await chain.readHub('getLobby', table.lobbyId)
  const net = (amount) => (amount * BigInt(10_000 - protocolFeeBps)) / 10_000n
  const gains = (await balancesOf([dealer, sponsor, BURN, alice, house])).map(
    (balance, index) => balance - before[index],
  )
  expect(gains.slice(0, 3)).toEqual([dealerPay, net(1000n) - 1000n, net(250n)])
  expect(gains.reduce((sum, gain) => sum + gain)).toBe(-(pot * BigInt(protocolFeeBps)) / 10_000n)
  expect(await (await fetch(`${await worker.url()}/metrics`)).text()).toContain(
    'potkeeper_dealer_proof_seconds_count 1',
  )
  await expectSecretsKept(await secretsOf(table), cardsRevealed(state))
})

describe('a card is revealed', () => {
  let table, alice
  const revealed = async () => cardsRevealed(await stateOf(table))

  beforeAll(async () => {
    await killDealers()
    table = await seatTable()
    alice = table.seats[0]
    // It must not give up a request that a test holds.
    startDealer({}, { RPC_TIMEOUT_MS: '600000' })
    const patiently = { timeout: 90_000, interval: 400 }
    await vi.waitUntil(() => mine().then(async () => (await stageOf(table)) === 'ENTROPY'), patiently)
    await deliver(table)
    await vi.waitUntil(async () => (await stageOf(table)) === 'TURN', patiently)
  })

  it('and sent again, though resignations in the pool would end the match', async () => {
    const simulations = holdRequests('eth_estimateGas')
    await table.act(alice, pushflipMoves.hit)
    await mine(CONFIRMATIONS)
    await until(simulations.count).toBeGreaterThan(0)
    const jobs = createQueue(`dealer-${dealer.slice(2, 10)}`, { ...chain, databaseUrl: database.url, redisUrl, log })
    onTestFinished(jobs.close)
    expect((await jobs.queue.getActive()).map(({ data }) => data)).toContainEqual({ lobbyId: String(table.lobbyId) })
    await chain.client.setAutomine(false)
    const args = [table.lobbyId, encodeLivenessAction('RESIGN')]
    const data = encodeFunctionData({ abi: pvpHubAbi, functionName: 'submitLobbyAction', args })
    const resign = (from) => chain.rpc.request('eth_sendTransaction', [{ from, to: chain.hub, data, gas: '0x100000' }])
    const resignations = await Promise.all(table.seats.map(resign))
    simulations.release()

    async function pooled() {
      const { pending } = await chain.rpc.request('txpool_content')
      return Object.values(pending)
        .flatMap(Object.values)
        .find(({ from }) => from === dealer)
    }
    const { cards, links } = await secretsOf(table)
    const reveal = { input: expect.stringContaining(pushflipMoves.reveal(cards[0], links[1]).slice(2)) }
    await until(pooled).toMatchObject(reveal)
    await chain.client.dropTransaction(await pooled())
    await until(pooled).toMatchObject(reveal)
    expect(await errandsOf(table, 'REVEAL')).toMatchObject([{ isVoided: false }])

    for (const hash of resignations) await chain.client.dropTransaction({ hash })
    await mineUntil(revealed).toBe(1)
  })

  it('while the look at a waiting table has yet to be answered', async () => {
    const balances = holdRequests(toFunctionSelector('balanceOf(address)'))
    const waiting = await seatTable()
    await mineUntil(balances.count).toBeGreaterThan(0)
    const before = await revealed()
    await table.enter(alice, 250n, 'SCRY')
    await mine(CONFIRMATIONS)
    await until(revealed).toBe(before + 1)

    expect(await rowOf(waiting)).toBeUndefined()
    balances.release()
    await mineUntil(async () => (await stateOf(waiting)).bond).toBe(2000n)
  })

  it('at two tables at once, and again after a reorg, while the indexer is down', async () => {
    const tables = [await seatTable(), await seatTable()]
    await mineUntil(() => Promise.all(tables.map(stageOf))).toEqual(['ENTROPY', 'ENTROPY'])
    await stopIndexer()
    for (const one of tables) await deliver(one)
    await mineUntil(() => Promise.all(tables.map(stageOf))).toEqual(['TURN', 'TURN'])
    for (const one of tables) await one.act(alice, pushflipMoves.hit)
    await mine(CONFIRMATIONS)
    const reveals = async () => (await Promise.all(tables.map((one) => errandsOf(one, 'REVEAL')))).flat()
    await until(reveals).toMatchObject([{ status: 'MINED' }, { status: 'MINED' }])

    const counts = async () => (await Promise.all(tables.map(stateOf))).map(cardsRevealed)
    const [first] = (await reveals()).map(({ blockNumber }) => blockNumber).sort((a, b) => Number(a - b))
    const sends = holdRequests('eth_sendRawTransaction')
    await reorgFrom(first)
    expect(await counts()).toEqual([0, 0])
    sends.release()
    await mineUntil(counts).toEqual([1, 1])
  })
})
