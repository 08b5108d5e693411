import { sql } from 'kysely'
import { encodeAbiParameters, keccak256, numberToHex, parseAbiParameters } from 'viem'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { requestRebuild } from '../../db/followLog.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { readLobbyLogs } from '../../db/readLog.js'
import { readTournamentHistories } from '../../db/readTournamentHistories.js'
import {
  accept,
  devTokenAbi,
  encodeLivenessAction,
  lobbiesToReplay,
  matchResults,
  padAddress,
  replayTournament,
  rps,
  serverEngines,
} from '../../engine/index.js'
import { audit } from '../../replay/audit/audit.js'
import { watchBalances } from '../../replay/audit/watchBalances.js'
import { readStage } from '../../replay/readStage.js'
import { watches } from '../../workers/notify/watches.js'
import { log, startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { seededRandom } from '../support/seededRandom.js'
import { createReference, readTables } from '../support/tables.js'
import { createTournaments } from '../support/tournaments.js'

// One chain and one database go through every test in turn.
let chain, database, db, roles, cup, reference, players, varied

const rpsConfig = { requiredStake: 50n, windowSeconds: 30, winsNeeded: 1 }
const ofRps = () => ({ game: chain.games.rps, matchStake: 50n, config: rps.codecs.config.encode(rpsConfig) })
const act = (from, { lobbyId }, ...action) =>
  chain.writeHub(from, 'submitLobbyAction', lobbyId, encodeLivenessAction(...action))

/** Gives the next lobby of a match of rock-paper-scissors this result. */
async function bringAbout(result, unopened) {
  const { first, second } = unopened
  const present = { FIRST_ABSENT: [second], SECOND_ABSENT: [first], BOTH_ABSENT: [] }[result]
  if (present) return expect(await cup.walkOver(unopened, ...present)).toBe(result)
  const match = await cup.open(unopened)
  if (result === 'CANCELLED') {
    await chain.passTime(2 * 86_400)
    await chain.writeHub(chain.owner, 'cancelLobby', match.lobbyId, '0x')
  } else {
    await cup.enter(match, first, second)
    await chain.writeHub(chain.owner, 'startLobby', match.lobbyId, '0x')
    if (result.endsWith('WON')) await act(result === 'FIRST_WON' ? second : first, match, 'RESIGN')
    else await chain.passTime(result === 'DRAWN' ? 100 : 5000)
  }
  if (result === 'DRAWN') {
    const state = rps.codecs.state.decode((await chain.readHub('getLobby', match.lobbyId)).gameState)
    const waits = rps.waits({ phase: 'WAITING_PLAYER_ACTION', config: rpsConfig, state })
    await act(chain.owner, match, 'ADVANCE', waits.find(({ dueAt }) => dueAt).subject)
  }
  expect(await cup.record(match)).toBe(result)
}

async function restart(options) {
  await roles?.stop()
  const version = () => db.selectFrom('cursors').select('version').where('name', '=', 'replay').executeTakeFirst()
  const before = await version()
  roles = await startRoles(chain, database, options)
  await vi.waitFor(async () => expect(await version()).not.toEqual(before), 60_000)
  await synced()
}

const synced = () => caughtUp(chain, database)
const rows = async (query) => (await sql.raw(query).execute(db)).rows
const divergences = () =>
  rows('select tournament_id as id, kind, event, resolved_by from replay_divergences order by position')
const verdicts = async (table) => (await rows(`select distinct status from ${table}`)).map(({ status }) => status)
const auditNow = () => audit({ db, rpc: chain.rpc, hub: chain.hub })

async function rebuild() {
  for (const name of ['projection', 'replay']) await requestRebuild(db, name)
  await synced()
}

/** Runs `work`, and then lets a reorg take it all back. */
async function onFork(work, instead = () => chain.client.mine({ blocks: 1 })) {
  const id = await chain.client.snapshot()
  await work()
  await chain.client.revert({ id })
  await instead()
  await synced()
}

beforeAll(async () => {
  ;[chain, database, reference] = await Promise.all([
    startTestChain({ allGames: true }),
    createTestDatabase(),
    createReference(),
  ])
  ;({ db } = database)
  cup = createTournaments(chain)
  players = Array.from({ length: 64 }, (_, index) => numberToHex(0xa000 + index, { size: 20 }))
  for (const player of players) await chain.equip(player)
  await restart()
})
afterAll(async () => {
  await roles.stop()
  await Promise.all([chain.stop(), database.stop(), reference.stop()])
})

describe('sound tournaments', () => {
  it('agree with the replay and the contract’s views, with every result, bye and ending', async () => {
    const random = seededRandom('tournaments')
    // The first match goes to the better seed after three lobbies.
    const script = ['DRAWN', 'CANCELLED', 'TIMED_OUT', ...matchResults.filter((name) => /WON|ABSENT/.test(name))]
    const terms = { ...ofRps(), entryFee: 1001n }
    varied = await cup.seeded({ ...terms, players: players.slice(0, 9), prizeBps: [5000, 3000, 2000] })
    await cup.playOut(varied, (match) => bringAbout(script.shift() ?? 'FIRST_WON', match))
    await cup.windUp(varied)
    for (const size of [2, 3, 5]) {
      const id = await cup.seeded({ ...terms, players: players.slice(0, size), prizeBps: [6667, 3333] })
      await cup.playOut(id, (match) =>
        bringAbout(size === 2 ? 'BOTH_ABSENT' : random.pick(matchResults.slice(1)), match),
      )
      await cup.windUp(id)
    }

    const [unfilled, undrawn, stalled] = [await cup.create(), await cup.create({ size: 2 }), await cup.create()]
    await cup.join(unfilled, players[0])
    await cup.join(undrawn, players[1], players[2])
    await cup.join(stalled, players[3], players[4])
    const [{ lobbyId }] = (await cup.write(chain.owner, 'start', undrawn)).events
    await chain.passTime(8 * 86_400)
    await chain.writeHub(chain.owner, 'cancelLobby', lobbyId, '0x')
    for (const id of [unfilled, undrawn, stalled]) await cup.write(chain.owner, 'callOff', id)
    await cup.write(players[0], 'collectTo', unfilled, players[9])
    await synced()

    expect(await rows('select distinct result from tournament_lobbies')).toHaveLength(8)
    expect(await rows('select distinct call_off_reason from tournaments')).toHaveLength(4)
    expect(await divergences()).toEqual([])
    expect(await verdicts('tournament_replays')).toEqual(['VERIFIED'])
    expect(await auditNow()).toMatchObject({ tournaments: 7, profiles: 14, findings: [] })
  })

  it('agree at the largest size, and pass an audit that runs while they move on', async () => {
    const id = await cup.seeded({ ...ofRps(), players, prizeBps: [4000, 3000, 2000, 1000] })
    await synced()
    async function playRound() {
      const opened = []
      for (const match of await cup.matches(id)) opened.push(await cup.open(match))
      for (const match of opened.filter(({ index }) => index % 5 !== 4)) {
        await cup.enter(match, match.index % 2 ? match.first : match.second)
      }
      await chain.passTime(601)
      for (const match of opened) await cup.record(match)
    }
    // The audit has chosen its block by its first request, which waits here for a whole round.
    let round
    async function request(...args) {
      round ??= playRound().then(synced)
      await round
      return chain.rpc.request(...args)
    }
    const { block, findings } = await audit({ db, rpc: { ...chain.rpc, request }, hub: chain.hub })
    expect(findings).toEqual([])
    expect(block).toBeLessThan(await chain.client.getBlockNumber())
    while ((await cup.status(id)) === 'PLAYING') await playRound()
    await synced()
    expect(await divergences()).toEqual([])
    expect((await auditNow()).findings).toEqual([])
  })

  it('survive a reorg that gives their ids, and their profiles’, to others', async () => {
    const [one, other] = [chain.players.slice(0, 2), chain.players.slice(2)]
    const before = await readTables(database)
    await onFork(
      async () => {
        await cup.windUp(5n)
        // More than one step of a rewind takes.
        for (let count = 0; count < 6; count++) await cup.create()
        await cup.playOut(await cup.seeded({ players: [players[0], ...one] }))
        await synced()
        expect((await readTables(database)).profiles).toHaveLength(before.profiles.length + 2)
      },
      async () => cup.join(await cup.create(ofRps()), other[0]),
    )
    const after = await readTables(database)
    expect(after.profiles).toEqual([...before.profiles, expect.objectContaining({ player: other[0], heldBy: 9n })])
    expect(after).toEqual(await reference.tablesOf(chain))
  })

  it('fail the audit on a tampered row, and a rebuild mends them', async () => {
    const before = await readTables(database)
    await rows(`
      update tournaments set entry_fee = 1 where id = 2;
      update tournament_entrants set place = 9 where tournament_id = 3 and entry = 0;
      update tournament_matches set attempts = 7 where tournament_id = 4 and round = 1 and index = 0;
      delete from tournaments where id = 5;
      update profiles set wins = 99 where id = 1;
      update profiles set held_by = null where id = 2;
      update profile_changes set wins = 99 where profile_id = 3;
      insert into profiles select 500, position, block_number, player, game, created_at, 0, 0, 0, 0 from profiles limit 1`)
    expect((await auditNow()).findings.map(({ subject, field }) => `${subject}: ${field}`)).toEqual([
      'tournament 2: terms.entryFee',
      'tournament 3: entrants.0.place',
      'tournament 4: matches.0.attempts',
      'tournament 5: exists',
      'profile 1: wins',
      'profile 2: owner',
      'profile 500: exists',
    ])
    await rebuild()
    expect(await readTables(database)).toEqual(before)
  })

  it('are found short when their contract loses tokens', async () => {
    await onFork(async () => {
      await chain.client.setBalance({ address: cup.address, value: 10n ** 20n })
      await chain.write(cup.address, chain.token, devTokenAbi, 'transfer', [chain.owner, 1n])
      await synced()
      const subject = `${chain.token} of tournaments`
      expect((await auditNow()).findings).toMatchObject([{ subject: `token ${subject}`, field: 'balance' }])
      const stop = new AbortController()
      const watching = watchBalances({ db, rpc: chain.rpc, hub: chain.hub, onChecked() {}, log }, stop.signal)
      await vi
        .waitFor(
          async () => expect(await rows('select subject from audits where not is_ok')).toEqual([{ subject }]),
          30_000,
        )
        .finally(() => stop.abort())
      await watching
    })
  })
})

describe('an altered event', () => {
  const swap = ([first, second, ...rest]) => [second, first, ...rest]
  const nobody = numberToHex(1, { size: 20 })

  async function replayAltered(name, alter) {
    const end = 2n ** 62n
    const [{ entries, brought }] = await readTournamentHistories(db, [varied], end)
    const lobbyEntries = await readLobbyLogs(db, lobbiesIn(lobbiesToReplay(entries)), end)
    const stage = await readStage({ db, chainId: chain.chainId, hub: chain.hub, engines: serverEngines })
    const at = [...entries, ...lobbyEntries].find(({ event }) => event.name === name)
    const change = alter(at.event, at)
    Object.assign(at.event, change)
    const kept = entries.filter((entry) => change || entry !== at)
    return { at, found: replayTournament(stage, { entries: kept, lobbyEntries, brought }).divergences }
  }

  it.each([
    ['PlayerJoined', 'PRIZE', 'pool', ({ pool }) => ({ pool: pool + 1n })],
    ['Seeded', 'PAIRING', 'players.0', ({ players }) => ({ players: swap(players) })],
    ['Seeded', 'PAIRING', 'randomness', () => ({ randomness: padAddress(nobody) })],
    ['RoundStarted', 'PAIRING', 'slots.0', ({ slots }) => ({ slots: swap(slots) })],
    ['MatchOpened', 'PAIRING', 'attempt', () => ({ attempt: 1 })],
    ['MatchRecorded', 'RESULT', 'result', () => ({ result: 'FIRST_WON' })],
    ['MatchRecorded', 'RESULT', 'isDecided', () => ({ isDecided: true })],
    ['RecordChanged', 'PROFILE', 'record.wins', ({ record }) => ({ record: { ...record, wins: 1 } })],
    ['TournamentFinished', 'STANDINGS', 'ranking.0', ({ ranking }) => ({ ranking: swap(ranking) })],
    ['TournamentFinished', 'PRIZE', 'prizes.0', ({ prizes }) => ({ prizes: swap(prizes) })],
    ['PlayerPaid', 'PRIZE', 'amount', ({ amount }) => ({ amount: amount - 1n })],
    ['ProfileReturned', 'PROFILE', 'profileId', () => ({ profileId: 99n })],
  ])('%s gives a %s there, in %s', async (name, kind, path, alter) => {
    const { at, found } = await replayAltered(name, alter)
    expect(found[0]).toMatchObject({ position: at.position, event: name, kind, tournamentId: varied })
    expect(found[0].diff[0].path).toBe(path)
  })

  it.each([
    ['RandomnessRequested', 'Seeded', 'PAIRING', (_, entry) => Object.assign(entry, { position: 1n }) && {}],
    ['RecordChanged', 'Seeded', 'PROFILE', () => undefined],
    ['TournamentFinished', 'MatchRecorded', 'STANDINGS', () => undefined],
  ])('%s, too early or missing, makes its %s a %s', async (name, event, kind, alter) => {
    expect((await replayAltered(name, alter)).found[0]).toMatchObject({ event, kind })
  })
})

describe('an engine', () => {
  const partial = {
    ...rps,
    descriptor: { ...rps.descriptor, build: 'partial' },
    quoteClaim: (_, { claimId }) => accept({ recipient: chain.owner, amount: BigInt(claimId) * 2n }),
  }
  const others = serverEngines.filter((engine) => engine !== rps)

  it('is not needed; its finding outlasts it; and a better build cures that', async () => {
    await restart({ engines: others })
    expect(await divergences()).toEqual([])
    await restart({ engines: [...others, partial] })
    const open = await divergences()
    expect(open[0]).toEqual({ id: varied, kind: 'RESULT', event: 'MatchRecorded', resolvedBy: null })
    await restart({ engines: others })
    expect(await divergences()).toEqual(open)
    expect(await verdicts('tournament_replays')).toContain('DIVERGED')
    await restart()
    expect(await divergences()).toEqual(open.map((row) => ({ ...row, resolvedBy: expect.stringMatching(/^r.*@1/) })))
    expect(await verdicts('tournament_replays')).toEqual(['VERIFIED'])
  })
})

describe('a contract that drifts', () => {
  const word = (value) => numberToHex(value, { size: 32 })
  const stored = async (slot) => BigInt(await chain.client.getStorageAt({ address: cup.address, slot: word(slot) }))
  const store = (slot, value) =>
    chain.client.setStorageAt({ address: cup.address, index: word(slot), value: word(value) })

  /** The first slot of a tournament's terms, which holds its game. */
  async function slotOfTerms(id) {
    for (let mapping = 0n; mapping < 16n; mapping++) {
      const slot = BigInt(keccak256(encodeAbiParameters(parseAbiParameters('uint256, uint256'), [id, mapping])))
      if ((await stored(slot)) === BigInt(chain.games.bones)) return slot
    }
    throw new Error('The terms are not where they were.')
  }

  it('has one divergence for each fault, which every report shows, a rebuild keeps and a reorg takes', async () => {
    const before = await divergences()
    await onFork(async () => {
      const id = await cup.seeded({ players: chain.players.slice(0, 2), prizeBps: [7000, 3000] })
      const terms = await slotOfTerms(id)
      // The time to show up follows `size`, `minPlayers` and `closesAt` in its slot.
      await store(terms + 4n, (await stored(terms + 4n)) - (590n << 80n))
      await store(BigInt(keccak256(word(terms + 5n))), 9000n + (1000n << 16n))
      const match = await cup.open((await cup.matches(id))[0])
      await cup.enter(match, match.first)
      await chain.passTime(20)
      await cup.record(match)
      await cup.windUp(id)
      await synced()

      const found = [
        ...before,
        { id, kind: 'RESULT', event: 'MatchRecorded', resolvedBy: null },
        { id, kind: 'PRIZE', event: 'TournamentFinished', resolvedBy: null },
      ]
      expect(await divergences()).toEqual(found)
      const tables = await readTables(database)
      expect(tables.tournament_replays.at(-1)).toMatchObject({ tournamentId: id, status: 'DIVERGED' })
      expect(await verdicts('replays')).toEqual(['VERIFIED'])
      await rebuild()
      expect(await readTables(database)).toEqual(tables)
      const built = serverEngines.map((engine) => ({ ...engine, descriptor: { ...engine.descriptor, build: 'next' } }))
      await restart({ engines: built })
      expect(await divergences()).toEqual(found)
      expect(await verdicts('replays')).toEqual(['VERIFIED'])

      const watch = watches.find(({ kind }) => kind === 'DIVERGENCE')
      expect((await watch.found.execute(db)).rows.map(({ details }) => watch.describe(details))).toEqual([
        `Tournament ${id} diverged in round 1 (RESULT), in allowed.`,
        `Tournament ${id} diverged in round 1 (PRIZE), in prizes.0.`,
      ])
      const cli = createCli({ DATABASE_URL: database.url })
      const flags = ['--tournament', `#${id}`, '--kind', 'prize', '--csv']
      const { stdout } = await cli.run(['divergences', ...flags]).finally(cli.close)
      expect(stdout.trim().split('\n')).toEqual([
        expect.stringMatching(/^lobby_id,step,kind,.*,tournament_id$/),
        expect.stringMatching(new RegExp(`,1,PRIZE,TournamentFinished,.*,prizes.0,1400,1800,.*,${id}$`)),
      ])
    })
    expect(await divergences()).toEqual(before)
    expect(await verdicts('tournament_replays')).toEqual(['VERIFIED'])
    expect(await rows("select unnest(kinds) as kind from takebacks where reader = 'replay' order by 1")).toEqual([
      { kind: 'PRIZE' },
      { kind: 'RESULT' },
    ])
  })
})
