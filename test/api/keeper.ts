import { describe, expect, it } from 'vitest'
import {
  addDuties,
  addKeeper,
  addKeys,
  addQueues,
  addSpend,
  addTransactions,
  secondsAgo,
} from '../support/keeperRows.js'
import { addLobbies, alice, bob, hub, range, stake, stateDigest, token, word } from './rows.js'
import { codeOf, db, read, seen } from './serveApi.js'

const at = (seconds) => new Date(seconds * 1000)
const idsOf = ({ nodes }) => nodes.map(({ id }) => id)
const closedAt = new Date()

function addAttempts(...changes) {
  const rows = changes.map((change) => ({ dutyId: 'd0', lobbyId: 1n, kind: 'payout', status: 'DONE', ...change }))
  return db.insertInto('dutyAttempts').values(rows).execute()
}

function addStuck(ids, reason = 'It reverts.') {
  const rows = ids.map((lobbyId) => ({ lobbyId, stateDigest, kind: 'REFUSED', reason }))
  return db.insertInto('stuckLobbies').values(rows).execute()
}

describe('the keeper', () => {
  it('is null until one has run, and not running once it is silent', async () => {
    const query = '{ keeper { running seenAt runwaySeconds } duties { totalCount } }'
    expect(await read(query)).toEqual({ keeper: null, duties: { totalCount: 0 } })
    await addKeeper(db, { seenAt: at(1_700_000_000) })
    expect((await read(query)).keeper).toEqual({ running: false, seenAt: '1700000000', runwaySeconds: null })
  })

  it('tells its queues, duties and keys, and how long its money will last', async () => {
    await addKeeper(db, { holding: 'The indexer is behind.', dayBudget: 500n, lowBalance: 100n })
    await addQueues(db, { active: 1 }, { waiting: 3, failed: 2, paused: true, countedAt: at(5) })
    await addDuties(db, {}, {}, { status: 'LEFT' }, { status: 'DONE', closedAt })
    const retired = { address: hub, balance: stake, seenAt: secondsAgo(700) }
    await addKeys(
      db,
      { address: alice, balance: 99n, usedElsewhereAt: at(7) },
      { address: bob, balance: 10n ** 9n - 99n },
      retired,
    )
    await addTransactions(
      db,
      { sender: bob, createdAt: secondsAgo(1000) },
      { sender: bob },
      { sender: bob, status: 'MINED' },
    )
    await addSpend(db, { 1: 60n, 23: 40n, 25: 1000n })
    const { keeper } = await read(`{ keeper {
      running holding dayBudget daySpend runwaySeconds
      queues { name waiting active failed paused countedAt }
      openDuties { status count }
      keys { address balance low pendingTransactions oldestPendingSeconds usedElsewhereAt }
    } }`)
    expect(keeper).toMatchObject({
      ...{ running: true, holding: 'The indexer is behind.', dayBudget: '500', daySpend: '100' },
      runwaySeconds: String(10 ** 7 * 86_400),
      queues: [
        { name: 'moves', waiting: 0, active: 1, failed: 0, paused: false },
        { name: 'payments', waiting: 3, active: 0, failed: 2, paused: true, countedAt: '5' },
      ],
      openDuties: [
        { status: 'DUE', count: 2 },
        { status: 'LEFT', count: 1 },
      ],
      keys: [
        {
          address: alice,
          balance: '99',
          low: true,
          pendingTransactions: 0,
          oldestPendingSeconds: null,
          usedElsewhereAt: '7',
        },
        { address: bob, low: false, pendingTransactions: 2, usedElsewhereAt: null },
      ],
    })
    expect(keeper.keys[1].oldestPendingSeconds).toBeGreaterThanOrEqual(999)
  })

  it('counts as failures neither probes, nor refusals that are over, nor what failed days ago', async () => {
    await addKeeper(db)
    await addDuties(
      db,
      { status: 'REFUSED' },
      { status: 'FAILED', lane: 'PROBE', updatedAt: at(0) },
      { status: 'FAILED', closedAt },
      { status: 'REFUSED', lane: 'PROBE' },
      { status: 'REFUSED', closedAt },
      { status: 'FAILED', closedAt: secondsAgo(90_000) },
      { status: 'LEFT' },
    )
    const { failures } = (await read('{ keeper { failures { totalCount nodes { id } } } }')).keeper
    expect([failures.totalCount, idsOf(failures)]).toEqual([3, ['d2', 'd1', 'd0']])
  })

  it('shows no URL in any reason', async () => {
    const reason = 'RPC endpoint (https://eu.node.test:8545): no plan for WSS://node.test/v2/k%2Fey?a=(b)c, sorry.'
    await addLobbies({})
    await addKeeper(db, { holding: reason })
    await addDuties(db, { reason })
    await addAttempts({ reason })
    await addStuck([1n], reason)
    const shown = 'RPC endpoint ([hidden]): no plan for [hidden], sorry.'
    expect(
      await read(
        '{ keeper { holding } lobby(id: 1) { stuck { reason } duties { nodes { reason attempts { nodes { reason } } } } } }',
      ),
    ).toEqual({
      keeper: { holding: shown },
      lobby: {
        stuck: { reason: shown },
        duties: { nodes: [{ reason: shown, attempts: { nodes: [{ reason: shown }] } }] },
      },
    })
  })
})

describe('duties', () => {
  it('say why they were due, and what each attempt came to', async () => {
    await addLobbies({})
    const told = {
      kind: 'payout',
      why: 'Its payout was parked.',
      status: 'DONE',
      player: bob,
      transactionHash: word('7a'),
    }
    const times = { openedAt: at(1), updatedAt: at(2), retryAt: at(3) }
    const paid = { ...told, ...times, closedAt: at(4), token, amount: stake, gasUsed: 50_000n, gasCost: stake }
    await addDuties(db, paid, { ...times, lobbyId: 9n, status: 'OVER_BUDGET', reason: 'Too dear.' })
    await addAttempts(
      { status: 'REFUSED', reason: 'Blacklisted.', repeats: 3, attemptedAt: at(1) },
      { transactionHash: word('7a'), gasUsed: 50_000n, cost: stake, attemptedAt: at(2) },
    )
    const { duties } = await read(`{ duties { nodes {
      lobbyId lobby { id } kind lane why status reason isOpen player amount token { address } transactionHash gasUsed
      gasCost openedAt updatedAt retryAt closedAt
      attempts { totalCount nodes { kind status reason repeats attemptedAt transactionHash gasUsed gasCost } }
    } } }`)
    const spent = { transactionHash: word('7a'), gasUsed: '50000', gasCost: String(stake) }
    const free = { transactionHash: null, gasUsed: '0', gasCost: '0' }
    expect(duties.nodes).toMatchObject([
      {
        lobbyId: '9',
        lobby: null,
        reason: 'Too dear.',
        isOpen: true,
        token: null,
        retryAt: '3',
        closedAt: null,
        ...free,
      },
      {
        ...{ ...told, ...spent, lobby: { id: '1' }, lane: 'PAYMENT', amount: String(stake), token: { address: token } },
        ...{ isOpen: false, openedAt: '1', updatedAt: '2', retryAt: null, closedAt: '4' },
        attempts: {
          totalCount: 2,
          nodes: [
            { kind: 'payout', status: 'REFUSED', reason: 'Blacklisted.', repeats: 3, attemptedAt: '1', ...free },
            { status: 'DONE', reason: null, repeats: 1, ...spent },
          ],
        },
      },
    ])
  })

  it.each([
    [{}, ['d2', 'd1', 'd0']],
    [{ lobbyId: null, status: null, kind: null, isOpen: null }, ['d2', 'd1', 'd0']],
    [{ lobbyId: '0' }, ['d2']],
    [{ lobbyId: String(2n ** 64n) }, []],
    [{ status: 'DONE' }, ['d1']],
    [{ kind: ' Forfeit ' }, ['d2', 'd1']],
    [{ kind: 'a\0b' }, []],
    [{ kind: '' }, []],
    [{ isOpen: false }, ['d1']],
    [{ isOpen: true, kind: 'forfeit' }, ['d2']],
  ])('are filtered by %j', async (where, ids) => {
    await addDuties(db, {}, { kind: 'forfeit', status: 'DONE', closedAt }, { kind: 'forfeit', lobbyId: 0n })
    const query = 'query ($where: DutyFilter) { duties(where: $where) { totalCount nodes { id } } }'
    const { duties } = await read(query, { where })
    expect([duties.totalCount, idsOf(duties)]).toEqual([ids.length, ids])
  })

  it('are paged while more fall due, and so are the attempts of each', async () => {
    await addDuties(db, {}, {})
    await addAttempts({ repeats: 1 }, { dutyId: 'd1', repeats: 2 }, { dutyId: 'd1', repeats: 3 })
    const end = 'pageInfo { endCursor }'
    const { duties } = await read(`{ duties(first: 1) { ${end} nodes { id attempts(first: 1) { ${end} } } } }`)
    await addDuties(db, { id: 'later' })
    const rest = await read(`{ duties(after: "${duties.pageInfo.endCursor}") { nodes { id } } }`)
    expect([idsOf(duties), idsOf(rest.duties)]).toEqual([['d1'], ['d0']])

    const attempts = `nodes { attempts(after: "${duties.nodes[0].attempts.pageInfo.endCursor}") { nodes { repeats } } }`
    expect(await codeOf(`{ duties(first: 1) { ${attempts} } }`)).toBe('BAD_CURSOR')
    await db.deleteFrom('duties').where('id', '=', 'later').execute()
    expect((await read(`{ duties(first: 1) { ${attempts} } }`)).duties.nodes).toEqual([
      { attempts: { nodes: [{ repeats: 3 }] } },
    ])
  })

  it('take five statements for any number of lobbies, and count against the node limit', async () => {
    await addLobbies(...range(50).map((i) => ({ id: BigInt(i) })))
    await addDuties(db, ...range(100).map((i) => ({ lobbyId: BigInt(i % 50) })))
    const query = (first) =>
      `{ lobbies { nodes { duties { totalCount nodes { id attempts(first: ${first}) { totalCount nodes { status } } } } } } }`
    const { lobbies } = await read(query(5))
    expect([seen.statements, idsOf(lobbies.nodes[7].duties)]).toEqual([5, ['d7', 'd57']])
    expect(await codeOf(query(100))).toBe('TOO_MANY_NODES')
  })
})

describe('stuck totals', () => {
  it('add up, for each token, what is stuck now', async () => {
    await addLobbies(
      {},
      { id: 2n },
      { id: 3n, token: hub, held: 5n },
      { id: 4n, stateDigest: word('d2') },
      { id: 5n, held: 0n },
      { id: 6n },
    )
    await addStuck([1n, 2n, 3n, 4n, 5n])
    const page = async (args) =>
      (
        await read(
          `{ stuckTotals(${args}) { totalCount pageInfo { endCursor } nodes { token { address } lobbyCount held } } }`,
        )
      ).stuckTotals
    const first = await page('first: 1')
    expect(first).toMatchObject({ totalCount: 2, nodes: [{ token: { address: hub }, lobbyCount: 1, held: '5' }] })
    expect((await page(`after: "${first.pageInfo.endCursor}"`)).nodes).toEqual([
      { token: { address: token }, lobbyCount: 2, held: String(2n * stake) },
    ])
  })
})
