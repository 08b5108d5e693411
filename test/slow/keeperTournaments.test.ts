import { sql } from 'kysely'
import pino from 'pino'
import { numberToHex, parseEther, zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { BATCHER_ADDRESS, batcherDeployment, findBatcher } from '../../chain/batcher.js'
import { deriveRandomnessSecret } from '../../chain/blsKey.js'
import { readKeeperFigures } from '../../cli/metrics/readKeeperFigures.js'
import { failingDuties } from '../../db/failingDuties.js'
import { builtInEngines, encodeLivenessAction, pvpHubAbi, tournamentsAbi } from '../../engine/index.js'
import { createPruner } from '../../workers/record/createPruner.js'
import { runDry } from '../../workers/runDry.js'
import {
  chain,
  cup,
  DAY,
  database,
  keep,
  keeperCalls,
  rpcWith,
  stopKeeper,
  until,
  warnings,
} from '../keeper/tournamentRig.js'
import { caughtUp } from '../support/roles.js'

let lastPlayer = 0xc0000
async function newPlayers(count) {
  const players = Array.from({ length: count }, () => numberToHex(++lastPlayer, { size: 20 }))
  for (const address of players) await chain.client.setBalance({ address, value: parseEther('9') })
  return players
}

/** A free tournament that is full. */
async function filled(size, terms) {
  const id = await cup.create({ size, entryFee: 0n, ...terms })
  for (const player of await newPlayers(size)) await cup.write(player, 'join', id)
  return id
}

async function opened(size, terms) {
  const id = await filled(size, terms)
  await cup.draw(id)
  const matches = []
  for (const match of await cup.matches(id)) matches.push(await cup.open(match))
  return { id, matches }
}

const rowsOf = async (query) => (await query.execute(database.db)).rows
const openDuties = (id) =>
  rowsOf(sql`select kind, status, reason from duties where tournament_id = ${id} and closed_at is null`)
const isLetGo = (id) =>
  rowsOf(
    sql`select from tournaments where id = ${id} and ended_at is not null and id not in (select tournament_id from tournament_agenda)`,
  )
const expectEnd = async (id, status) => {
  await until(() => isLetGo(id)).toHaveLength(1)
  expect(await cup.status(id)).toBe(status)
}
const endBackoff = () => rowsOf(sql`update duties set retry_at = now() where closed_at is null and status = 'REFUSED'`)

/** In one block, so that the keeper never sees this result due. */
async function resignAndRecord({ id, round, index, first, lobbyId }) {
  const calls = [
    [chain.hub, pvpHubAbi, 'submitLobbyAction', [lobbyId, encodeLivenessAction('RESIGN')]],
    [cup.address, tournamentsAbi, 'recordResult', [id, round, index]],
  ]
  await chain.client.setAutomine(false)
  for (const [address, abi, functionName, args] of calls)
    await chain.client.writeContract({ account: first, address, abi, functionName, args, gas: 5_000_000n })
  await chain.client.mine({ blocks: 1 })
  await chain.client.setAutomine(true)
}

describe('gas', () => {
  it.each([
    ['alone', 64, 1],
    ['in a batch', 32, 2],
  ])(
    'suffices for a result that goes %s, and ends every round of %i only when mined',
    async (_, size, due) => {
      if ((await findBatcher(chain.rpc)) !== 'present') await chain.transact(chain.owner, batcherDeployment)
      const { id, matches } = await opened(size)
      const [played, ...absent] = matches
      await cup.enter(played, played.first, played.second)
      await chain.passTime(601)
      for (const match of absent.slice(due)) await cup.record(match)
      await chain.writeHub(played.first, 'startLobby', played.lobbyId, '0x').then(chain.deliver)

      let rival
      const rpc = rpcWith((method, params) => {
        if (method !== 'eth_sendRawTransaction' || rival) return undefined
        rival = resignAndRecord(played)
        return rival.then(() => chain.rpc.request(method, params))
      })
      await keep({ rpc, resendMs: 60_000, policy: { duties: ['recordResult'] } })
      await until(() => cup.status(id)).toBe('FINISHED')
      const calls = await keeperCalls()
      expect(calls.map(({ call }) => call)).toEqual(Array(due).fill('recordResult'))
      expect((await chain.client.getTransaction(calls[0])).to).toBe(due > 1 ? BATCHER_ADDRESS : cup.address)
      await stopKeeper()
      await keep({ policy: { duties: ['sendHome'] } })
      await expectEnd(id, 'FINISHED')
    },
    120_000,
  )
})

describe('after an outage', () => {
  it('records a walkover and a forfeit, and not a cancel and a time-out', async () => {
    const { id, matches } = await opened(4)
    const [lonely, left] = matches
    await cup.enter(lonely, lonely.first)
    await cup.enter(left, left.first, left.second)
    await chain.writeHub(left.first, 'startLobby', left.lobbyId, '0x').then(chain.deliver)
    await chain.passTime(8 * DAY - 7200)
    await keep()
    const results = sql`select result from tournament_lobbies where tournament_id = ${id} order by lobby_id`
    await until(async () => (await rowsOf(results)).map(({ result }) => result)).toEqual([
      'SECOND_ABSENT',
      expect.stringMatching(/_WON$/),
      'PENDING',
    ])
    await chain.passTime(8 * DAY)
    await expectEnd(id, 'FINISHED')
  })

  it('holds a time-out back for ten minutes while its forfeit cannot be sent, and then counts as stuck', async () => {
    const { id, matches } = await opened(2)
    const [{ lobbyId, first, second }] = matches
    await cup.enter(matches[0], first, second)
    await chain.writeHub(first, 'startLobby', lobbyId, '0x').then(chain.deliver)
    await chain.passTime(DAY)
    const policy = { lobbyBudget: 1n }
    await keep({ policy })
    const isMove = sql`lobby_id = ${lobbyId} and tournament_id is null and closed_at is null`
    const tryAgain = sql`update duties set retry_at = now() where ${isMove} and status = 'OVER_BUDGET' returning attempts`
    await until(async () => (await rowsOf(tryAgain))[0]?.attempts).toBeGreaterThan(4)
    // A job drops a result that comes with its lobby's move. So the move rests, while a later duty is done.
    await rowsOf(sql`update duties set retry_at = now() + interval '1 hour' where ${isMove}`)
    const later = await cup.create({ closesIn: 60 })
    await chain.passTime(60)
    await expectEnd(later, 'CALLED_OFF')
    await stopKeeper()
    expect(await openDuties(id)).toMatchObject([{ kind: 'recordResult', status: 'DUE' }])

    const stuck = async () => (await readKeeperFigures(database.db)).find(([name]) => name === 'stuck_tournaments')[2]
    const before = await stuck()
    await rowsOf(sql`update duties set opened_at = opened_at - interval '10 minutes' where ${isMove}`)
    expect(await stuck()).toBe(before + 1)
    await keep({ policy })
    const results = sql`select result from tournament_lobbies where tournament_id = ${id} order by lobby_id`
    await until(() => rowsOf(results)).toEqual([{ result: 'TIMED_OUT' }, { result: 'PENDING' }])

    await stopKeeper()
    await chain.passTime(601)
    await keep()
    await expectEnd(id, 'FINISHED')
    await until(() => rowsOf(sql`select phase from lobbies where id = ${lobbyId}`)).toEqual([{ phase: 'RESOLVED' }])
  })
})

describe('a tournament that cannot go on', () => {
  it('is among the failing duties while its game is delisted, and is called off once after a week', async () => {
    const id = await filled(4)
    await cup.draw(id)
    await chain.writeHub(chain.owner, 'setGame', chain.games.bones, false, zeroAddress)
    await keep()
    await until(async () => (await endBackoff()) && warnings.join()).toContain(`Tournament ${id}: no openMatch yet`)
    expect(await rowsOf(sql`select kind, reason from (${failingDuties}) duty where tournament_id = ${id}`)).toEqual(
      Array(2).fill({ kind: 'openMatch', reason: expect.stringContaining('GameNotAllowed') }),
    )
    await chain.passTime(8 * DAY)
    await expectEnd(id, 'CALLED_OFF')
    expect((await keeperCalls()).filter(({ call }) => call === 'callOff')).toHaveLength(1)
    await chain.writeHub(chain.owner, 'setGame', chain.games.bones, true, zeroAddress)
  })

  it('has its empty draw cancelled when no randomness comes, and is called off', async () => {
    const id = await filled(2)
    await keep({ randomnessSecret: `0x${'7'.repeat(64)}`, policy: { minPot: 5n } })
    await until(() => cup.status(id)).toBe('DRAWING')
    await chain.passTime(3600)
    await expectEnd(id, 'CALLED_OFF')
    const calls = (await keeperCalls()).filter(({ call }) => call !== 'cancelLobby').map(({ call }) => call)
    expect(calls).toEqual(['start', 'callOff', 'sendHome', 'sendHome'])
  })
})

describe('the policy', () => {
  let id

  it('is shown by a dry run, which sends nothing', async () => {
    id = await filled(2)
    await caughtUp(chain, database, { replay: false })
    const [lines, stop] = [[], new AbortController()]
    const log = pino({}, { write: (line) => lines.push(JSON.parse(line).msg) })
    const basics = {
      ...chain,
      db: database.db,
      keys: [chain.keeperKey],
      engines: builtInEngines,
      games: [],
      policy: {},
    }
    const running = runDry({ ...basics, randomnessSecret: deriveRandomnessSecret(chain.keeperKey), log }, stop.signal)
    await until(() => lines.join()).toContain(`would send startTournament in tournament ${id}`)
    stop.abort()
    await running
    expect([await cup.status(id), await openDuties(id)]).toEqual(['OPEN', []])
  })

  it.each([
    [{ duties: ['start', 'deliver', 'cancel', 'refund'] }, 'LEFT', 'do not include startTournament'],
    [{ minPool: 1n }, 'LEFT', 'minPool of 1'],
    [{ tournamentBudget: 1n }, 'OVER_BUDGET', 'tournamentBudget'],
  ])('leaves a start for %o', async (policy, status, reason) => {
    await keep({ policy })
    await until(() => openDuties(id)).toEqual([
      { kind: 'startTournament', status, reason: expect.stringContaining(reason) },
    ])
  })

  it("charges a tournament for its lobbies' moves, and starts a match that has no engine at once", async () => {
    await keep({ engines: [], policy: { minPot: 5n, startDelaySeconds: DAY } })
    await until(async () => (await cup.matches(id))[0]?.lobbyId > 0n).toBe(true)
    const [match] = await cup.matches(id)
    await cup.enter(match, match.first, match.second)
    const charged = sql`select kind from duty_attempts where tournament_id = ${id} and status = 'DONE' order by id`
    await until(async () => (await rowsOf(charged)).map(({ kind }) => kind)).toEqual([
      'startTournament',
      'deliver',
      'seedPlayers',
      'openMatch',
      'start',
      'deliver',
    ])
    expect(await rowsOf(sql`select from gas_spend where purse = 'SMALL_POTS'`)).toEqual([])
  })

  it('asks the chain nothing about tournaments that have nothing due', async () => {
    const waiting = await cup.create({ closesIn: 600 })
    const asked = []
    // A call names the contract as its target or, in a batch, in its data.
    const namesCup = (params) => JSON.stringify(params).toLowerCase().includes(cup.address.slice(2))
    await keep({ rpc: rpcWith((method, params = []) => void (namesCup(params) && asked.push(method))) })
    const { closesAt } = await cup.read('getTerms', waiting)
    const dueAt = sql`select due_at from tournament_agenda where tournament_id = ${waiting}`
    await until(() => rowsOf(dueAt)).toEqual([{ dueAt: closesAt }])
    expect(asked).toEqual([])
    await chain.passTime(600)
    await expectEnd(waiting, 'CALLED_OFF')
    expect(asked).toContain('eth_sendRawTransaction')
  })

  it('sees a tournament that has started through its draw, whatever its budget, and leaves a start to its players', async () => {
    const id = await filled(2)
    await cup.write(chain.owner, 'start', id)
    await keep({ policy: { tournamentBudget: 1n } })
    await until(async () => (await cup.matches(id))[0]?.lobbyId > 0n).toBe(true)
    const [match] = await cup.matches(id)
    await cup.enter(match, match.first, match.second)
    const starts = sql`select status from duties where kind = 'start' and lobby_id = ${match.lobbyId} and closed_at is null`
    await until(() => rowsOf(starts)).toEqual([{ status: 'OVER_BUDGET' }])
  })
})

it('prunes the old records of a tournament that is wound up, and none that a live one is charged by', async () => {
  const [live, unfilled] = [await filled(2), await cup.create({ closesIn: 60 })]
  await chain.passTime(60)
  await keep()
  await expectEnd(unfilled, 'CALLED_OFF')
  await until(async () => (await cup.matches(live))[0]?.lobbyId > 0n).toBe(true)
  await until(() => openDuties(live)).toEqual([])
  await chain.client.mine({ blocks: 70 })
  const unfinal = sql`select from duty_attempts join keeper_transactions sent on sent.id = transaction_id
    where tournament_id in (${live}, ${unfilled}) and sent.status <> 'FINAL'`
  await until(() => rowsOf(unfinal)).toEqual([])
  await stopKeeper()

  const chargesOf = async (id) =>
    (await rowsOf(sql`select kind from duty_attempts where tournament_id = ${id} order by id`)).map(({ kind }) => kind)
  expect(await chargesOf(unfilled)).toEqual(['callOff'])
  await rowsOf(
    sql`update duties set opened_at = opened_at - interval '2 days', closed_at = closed_at - interval '2 days'`,
  )
  const prune = createPruner(database.db, 1)
  while (await prune());
  expect(await chargesOf(unfilled)).toEqual([])
  expect(await chargesOf(live)).toEqual(['startTournament', 'deliver', 'seedPlayers', 'openMatch'])
})
