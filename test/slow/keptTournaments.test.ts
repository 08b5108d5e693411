import { writeFileSync } from 'node:fs'
import { sql } from 'kysely'
import { numberToHex } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from 'vitest'
import { encodeLivenessAction, rps } from '../../engine/index.js'
import { minedCalls } from '../keeper/minedCalls.js'
import { playBones, playRps, playTournament, until } from '../keeper/tournamentBots.js'
import { bonesConfig, mockArtifact, startTestChain } from '../support/chain.js'
import { createCli, graphql } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { createTournaments } from '../support/tournaments.js'

// Tournaments from their first entry to their last payment, with nothing but `potkeeper run` to move them on.

const LONG = { timeout: 240_000 }
const bots = Array.from({ length: 16 }, (_, index) => numberToHex(0xb07000 + index, { size: 20 }))
let chain, cup, database, cli, url, keeper, firstBlock

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain({ allGames: true }), createTestDatabase()])
  ;[cup, keeper] = [createTournaments(chain), privateKeyToAddress(chain.keeperKey).toLowerCase()]
  cli = createCli({
    RPC_URL: chain.rpcUrl,
    HUB_ADDRESS: chain.hub,
    DATABASE_URL: database.url,
    KEEPER_PRIVATE_KEY: chain.keeperKey,
    POLL_INTERVAL_MS: '50',
  })
  writeFileSync(cli.path('potkeeper.config.mjs'), 'export default { keeper: { minPot: 1_000_000n } }')
  const run = cli.start(['run'])
  for (const bot of bots) await chain.equip(bot)
  url = new URL('/graphql', await run.url())
}, LONG.timeout)

beforeEach(async () => {
  firstBlock = await chain.client.getBlockNumber()
})

afterEach(async () => {
  expect(await rowsOf(sql`select * from duty_attempts where status = 'FAILED'`)).toEqual([])
})

afterAll(async () => {
  await cli?.close()
  await Promise.all([chain?.stop(), database?.stop()])
})

const rowsOf = async (query) => (await query.execute(database.db)).rows
const balancesOf = (players, token) => Promise.all(players.map((player) => chain.balanceOf(player, token)))
const dutiesOf = (id, kind) =>
  rowsOf(sql`select * from duties where tournament_id = ${id} and kind = ${kind} order by number`)

/** The keeper has let go of it, the contract holds nothing, and every check agrees. Returns the keeper's calls. */
async function expectWoundUp(id, token = chain.token) {
  await until(() => rowsOf(sql`select held, escrowed from tournaments where id = ${id}`)).toEqual([
    { held: 0n, escrowed: 0 },
  ])
  await until(() => rowsOf(sql`select * from tournament_agenda`)).toEqual([])
  expect(await rowsOf(sql`select id from duties where tournament_id is not null and closed_at is null`)).toEqual([])
  expect(await chain.balanceOf(cup.address, token)).toBe(0n)
  expect((await cup.entrants(id)).filter(({ isHome }) => !isHome)).toEqual([])
  await until(() => rowsOf(sql`select status from tournament_replays where tournament_id = ${id}`)).toEqual([
    { status: 'VERIFIED' },
  ])
  const calls = await minedCalls(chain, firstBlock)
  expect(calls.filter(({ hasFailed }) => hasFailed)).toEqual([])
  return calls
}

const unpaidLobbies = (id) =>
  rowsOf(sql`select id from lobbies join tournament_lobbies on lobby_id = id where tournament_id = ${id} and held > 0`)

/** What a bot has won or lost of its stakes. The hub takes 2% of each pot, and a walkover costs nothing. */
function netOfStakes(bot, contests, stake) {
  const paidOut = (2n * stake * 98n) / 100n
  const shareOf = (winner) => (winner === bot ? paidOut : winner ? 0n : paidOut / 2n)
  return contests.reduce((net, { pair, winner }) => (pair.includes(bot) ? net + shareOf(winner) - stake : net), 0n)
}

async function expectPlayedOut(terms, cast) {
  const { bots: players, absent } = cast
  const id = await cup.create({ ...terms, size: players.length, matchSeconds: 86_400 })
  firstBlock = await chain.client.getBlockNumber()
  const before = await balancesOf(players)
  await cup.join(id, ...players)
  const { tally, endings, contests } = await playTournament(chain, cup, id, cast)
  await expectWoundUp(id)
  await until(() => unpaidLobbies(id)).toEqual([])
  const calls = await minedCalls(chain, firstBlock)
  expect(calls.filter(({ hasFailed }) => hasFailed)).toEqual([])

  const others = calls.filter(({ from }) => from !== keeper)
  expect(others.filter(({ from }) => !players.includes(from))).toEqual([])
  expect(new Set(others.map(({ call }) => call))).toEqual(
    new Set(['approve', 'join', 'enterLobby', 'submitLobbyAction']),
  )
  expect(endings).toEqual(expect.arrayContaining(['absence', 'leaving', 'play']))

  for (const [bot, { wins, draws, losses }] of tally)
    expect(await cup.profile(bot, terms.game)).toMatchObject({ holder: bot, wins, draws, losses, tournaments: 1 })

  const seeds = new Map((await cup.entrants(id)).map(({ player, seed }) => [player, seed]))
  const merit = (bot) =>
    (tally.get(bot).isOut ? tally.get(bot).lastRound : 9) * 1000 + (absent.includes(bot) ? 0 : 100) - seeds.get(bot)
  const ranking = players.toSorted((a, b) => merit(b) - merit(a))
  const after = await balancesOf(players)
  const gainOf = (bot) => after[players.indexOf(bot)] - before[players.indexOf(bot)]
  const prizes = ranking.map((bot) => gainOf(bot) + terms.entryFee - netOfStakes(bot, contests, terms.matchStake ?? 0n))
  const pool = terms.entryFee * BigInt(players.length)
  expect(prizes.reduce((sum, prize) => sum + prize)).toBe(pool)
  expect(prizes.slice(1)).toEqual(
    ranking.map((_, place) => (pool * BigInt(terms.prizeBps[place] ?? 0)) / 10_000n).slice(1),
  )
  expect((await graphql(url, '{ tournaments { nodes { id winner } } }')).tournaments.nodes).toContainEqual({
    id: String(id),
    winner: ranking[0],
  })
  return { id, calls, endings }
}

it('takes sixteen bots through rock-paper-scissors for stakes, though some never come or leave', LONG, async () => {
  const matchStake = 5000n
  const config = rps.codecs.config.encode({ requiredStake: matchStake, windowSeconds: 600, winsNeeded: 1 })
  const { calls, endings } = await expectPlayedOut(
    { game: chain.games.rps, config, matchStake, entryFee: 1001n, prizeBps: [5000, 2500, 1667, 833] },
    {
      bots,
      absent: [bots[1], bots[6], bots[11]],
      leavers: [bots[0], bots[7], bots[12]],
      play: playRps,
      fallsSilent: true,
    },
  )
  expect(endings).toContain('silence')
  expect(calls.map(({ call }) => call)).toEqual(expect.arrayContaining(['claimRefund', 'claimWinnings']))
  const firstRound = calls.filter(({ call }) => call === 'openMatch').slice(0, 8)
  expect(new Set(firstRound.map(({ hash }) => hash)).size).toBe(1)
})

it('takes five bots through Bones, with byes for the three best seeds', LONG, async () => {
  const { id, calls } = await expectPlayedOut(
    { game: chain.games.bones, config: bonesConfig(0n, 300), entryFee: 333n, prizeBps: [6667, 3333] },
    { bots: bots.slice(0, 5), absent: [bots[2]], leavers: [bots[3]], play: playBones },
  )
  const opened = calls.filter(({ call, args }) => call === 'openMatch' && args[1] === 1n)
  expect(new Set(opened.map(({ args }) => args[2]))).toEqual(new Set([3n]))

  // Recording the walkover has cancelled its lobby.
  const live = sql`select id from lobbies join tournament_lobbies on lobby_id = id
    where tournament_id = ${id} and phase not in ('RESOLVED', 'CANCELLED')`
  await until(() => rowsOf(live)).toEqual([])
})

it('refunds one that never fills', LONG, async () => {
  const players = bots.slice(0, 2)
  const before = await balancesOf(players)
  const id = await cup.create({ minPlayers: 3 })
  await cup.join(id, ...players)
  await chain.passTime(3600)
  await expectWoundUp(id)
  expect([await cup.status(id), await balancesOf(players)]).toEqual(['CALLED_OFF', before])
  const { duties } = await graphql(
    url,
    '{ duties(where: { kind: "CALLOFF" }) { nodes { kind tournamentId lobbyId lobby { id } } } }',
  )
  expect(duties.nodes).toEqual([{ kind: 'callOff', tournamentId: String(id), lobbyId: '0', lobby: null }])
})

/** A tournament of two, whose only match has started. */
async function startFinal(players, terms) {
  const config = rps.codecs.config.encode({ requiredStake: 0n, windowSeconds: 600, winsNeeded: 1 })
  const id = await cup.create({ size: 2, game: chain.games.rps, config, ...terms })
  await cup.join(id, ...players)
  await until(async () => (await cup.matches(id))[0]?.lobbyId > 0n).toBe(true)
  const [match] = await cup.matches(id)
  await cup.enter(match, ...players)
  await until(() => rowsOf(sql`select status from duties where lobby_id = ${match.lobbyId}`)).toEqual([
    { status: 'DONE' },
  ])
  const resign = (player) => chain.writeHub(player, 'submitLobbyAction', match.lobbyId, encodeLivenessAction('RESIGN'))
  return { id, resign }
}

it('tries a blacklisted winner ever more rarely, and keeps nobody else waiting', LONG, async () => {
  const [winner, loser] = bots
  const token = await chain.deployMock('BlacklistToken')
  await chain.writeHub(chain.owner, 'setToken', token, true)
  for (const player of [winner, loser]) await chain.equip(player, token, 1000n)
  const list = (isListed) =>
    chain.write(chain.owner, token, mockArtifact('BlacklistToken').abi, 'setBlacklisted', [winner, isListed])
  const { id, resign } = await startFinal([winner, loser], { token, prizeBps: [7000, 3000] })
  await list(true)
  await resign(loser)
  await until(() => rowsOf(sql`select held, escrowed from tournaments where id = ${id}`)).toEqual([
    { held: 1400n, escrowed: 0 },
  ])

  const tryNow = () =>
    rowsOf(sql`update duties set retry_at = now() where tournament_id = ${id} and status = 'REFUSED'`)
  const restOfPrize = async () => {
    const [{ retryAt, updatedAt }] = await dutiesOf(id, 'payPlayer').then((all) =>
      all.filter(({ player }) => player === winner),
    )
    if (retryAt - updatedAt < 100_000) await tryNow()
    return retryAt - updatedAt
  }
  await until(restOfPrize).toBeGreaterThan(100_000)
  expect((await cli.run(['status'])).stdout).toContain(`Tournament ${id}: payPlayer for ${winner} was refused`)
  expect(await (await fetch(new URL('/metrics', url))).text()).toContain('potkeeper_stuck_tournaments 1')

  await list(false)
  firstBlock = await chain.client.getBlockNumber()
  await tryNow()
  await expectWoundUp(id, token)
  expect(await balancesOf([winner, loser], token)).toEqual([1400n, 600n])
})

it('pays the other finalist when a reorg turns the final around', LONG, async () => {
  const players = bots.slice(0, 2)
  const before = await balancesOf(players)
  const { id, resign } = await startFinal(players)
  const snapshot = await chain.client.snapshot()
  await resign(players[0])
  await expectWoundUp(id)
  expect(await balancesOf(players)).toEqual([before[0] - 1000n, before[1] + 1000n])

  await chain.client.revert({ id: snapshot })
  await resign(players[1])
  await chain.client.mine({ blocks: 5 })
  await until(() => rowsOf(sql`select winner from tournaments where id = ${id}`)).toEqual([{ winner: players[0] }])
  await expectWoundUp(id)
  expect(await balancesOf(players)).toEqual([before[0] + 1000n, before[1] - 1000n])
})

it('leaves a log that passes the audit, and no divergence', LONG, async () => {
  const { code, stdout, stderr } = await cli.run(['audit'])
  expect(code, stdout + stderr).toBe(0)
  expect(await rowsOf(sql`select * from replay_divergences`)).toEqual([])
})
