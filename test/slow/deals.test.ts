import { readFileSync } from 'node:fs'
import { numberToHex, zeroAddress } from 'viem'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { requestRebuild } from '../../db/followLog.js'
import { readLogAfter } from '../../db/readLog.js'
import { adviseSeat, bones, burnAddress, padAddress, pushflip } from '../../engine/index.js'
import { askAgain } from '../../indexer/observe/askAgain.js'
import { createReplay } from '../../replay/createReplay.js'
import { watches } from '../../workers/notify/watches.js'
import { startLive } from '../live/startLive.js'
import { createCli } from '../support/cli.js'
import { asksForKey, eventually, startDealStage } from '../support/dealStage.js'
import {
  deployPushflip,
  pushflipConfig,
  pushflipEntry,
  pushflipMoves,
  seatPushflip,
  stackDeck,
} from '../support/pushflip.js'

const VERDICT = 'replay { status } deals { proofStatus }'
const verdict = (status, ...proofs) => ({ replay: { status }, deals: proofs.map((proofStatus) => ({ proofStatus })) })
const nextBuild = { ...pushflip, descriptor: { ...pushflip.descriptor, build: 'next' } }

let stage, chain, read, cli

beforeAll(async () => {
  stage = await startDealStage()
  ;({ chain, read } = stage)
  cli = createCli({ DATABASE_URL: stage.database.url })
  await stage.replayWith([pushflip])
})
afterAll(() => Promise.all([cli.close(), stage.stop()]))

const shows = (table, fields, expected) => eventually(async () => expect(await read(table, fields)).toEqual(expected))
const storedDeals = ({ lobbyId }) => stage.db.selectFrom('deals').selectAll().where('lobbyId', '=', lobbyId).execute()

it('tells which games use the development key before any has a deal, and asks again where it had no answer', async () => {
  const other = await deployPushflip(chain, { anyProof: true })
  const games = [stage.honest, other, chain.games.bones]
  async function expectKeys(keys) {
    const { nodes } = (await stage.api.read('{ games { nodes { address developmentKey } } }')).games
    expect(games.map((game) => nodes.find(({ address }) => address === game)?.developmentKey)).toEqual(keys)
  }
  await eventually(() => expectKeys([true, false, null]))

  await stage.db.updateTable('games').set({ deckKeyHash: null }).execute()
  const lease = await stage.db.selectFrom('leases').selectAll().where('role', '=', 'indexer').executeTakeFirstOrThrow()
  await askAgain({ db: stage.db, rpc: chain.rpc, lease })
  await expectKeys([true, false, null])
})

describe('a real proof', () => {
  let table, deck, signals, seedHash

  it('is pending while the provider fails, and then verified, which wakes a subscription', async () => {
    ;({ table, deck, signals, seedHash } = await stage.shuffle(stage.honest))
    stage.proxy.fault = (request) => (asksForKey(request) ? { result: '0x' } : undefined)
    await table.commitDeck(deck)
    await table.hit()
    await stage.synced()
    await eventually(async () => expect((await storedDeals(table))[0].problem).toContain('did not give 24 words'))
    expect([await read(table, VERDICT), await stage.divergences(table)]).toEqual([verdict('PENDING', 'PENDING'), []])

    const live = await startLive(stage.database)
    try {
      const watch = live.watch(`subscription { lobby(id: "${table.lobbyId}") { lobby { deals { verified } } } }`)
      expect((await watch.next()).lobby.deals).toEqual([{ verified: false }])
      await live.settled()
      stage.proxy.fault = undefined
      expect((await watch.next()).lobby.deals).toEqual([{ verified: true }])
    } finally {
      await live.stop()
    }
    expect(await read(table, VERDICT)).toEqual(verdict('VERIFIED', 'VERIFIED'))
  })

  it('is shown with its signals and cards after a restart, and at each step of the past', async () => {
    await stage.replayWith([pushflip])
    await table.stay()
    await table.hit()
    await table.stay()
    await stage.synced()
    const fields = 'deals { number seedHash entropy binding link proof cards proofStatus revealStatus developmentKey }'
    const seeded = {
      ...{ number: 1, seedHash: String(seedHash), binding: String(signals.binding), entropy: null, link: null },
      ...{ proof: null, cards: [], proofStatus: 'NONE', revealStatus: 'NONE', developmentKey: null },
    }
    const drawn = { ...seeded, entropy: String(signals.entropy) }
    const committed = { link: String(deck.links[0]), proof: deck.proof.map(String) }
    const proved = { ...drawn, ...committed, proofStatus: 'VERIFIED', developmentKey: true }
    const dealt = (count) => ({ ...proved, cards: deck.cards.slice(0, count), revealStatus: 'VERIFIED' })
    for (const [index, deals] of [[], [seeded], [drawn], [proved], [proved], [dealt(1)]].entries())
      expect(await read(table, fields, `atStep: ${index + 1}`)).toEqual({ deals })
    const end = { phase: 'RESOLVED', replay: { status: 'VERIFIED' }, deals: [dealt(2)] }
    expect(await read(table, `phase replay { status } ${fields}`)).toEqual(end)
  })

  it('is checked by the command, but not in a file, which holds no key', async () => {
    const { code, stdout } = await cli.run(['replay', String(table.lobbyId), '--export', 'match.json'])
    expect(stdout).toMatch(/Deal 1: its proof holds under the development key.* revealed: 2, all from.*\nVERIFIED/)
    const offline = await cli.run(['replay', 'match.json'])
    expect(offline.stdout).toMatch(/Deal 1: its proof is unchecked.*\nPENDING/)
    expect([code, offline.code]).toEqual([0, 0])
  })

  it('is in the answer to the manual’s example', async () => {
    const [, example] = /```graphql\n(query Deals.*?)```/s.exec(readFileSync('docs/graphql.md', 'utf8'))
    expect((await stage.api.read(example)).lobby.deals).toMatchObject([{ verified: true }])
  })
})

describe('a game that takes any proof', () => {
  let table, deck, fork

  it('does not get the verdict of a proof that a reorg replaced during its check', async () => {
    ;({ table, deck } = await stage.shuffle(stage.lax))
    let release
    const held = new Promise((resolve) => {
      release = resolve
    })
    stage.proxy.requests = []
    stage.proxy.fault = (request) => (asksForKey(request) ? held : undefined)
    const before = await chain.client.snapshot()
    await table.commitDeck(deck)
    await eventually(() => expect(stage.proxy.requests.filter(asksForKey)).toHaveLength(1))
    const [{ deckPosition }] = await storedDeals(table)

    await stage.revertTo(before)
    expect(await read(table, VERDICT)).toEqual(verdict('VERIFIED', 'NONE'))
    fork = await chain.client.snapshot()
    await table.commitDeck({ ...stackDeck([12, 11]), proof: deck.proof })
    await stage.synced()
    expect(await read(table, VERDICT)).toEqual(verdict('PENDING', 'PENDING'))
    release()
    await shows(table, VERDICT, verdict('DIVERGED', 'FAILED'))
    expect(await stage.divergences(table)).toMatchObject([{ kind: 'PROOF', position: deckPosition, step: 4 }])
    expect(stage.proxy.requests.filter(asksForKey)).toHaveLength(1)
  })

  it('is reported in the log, the API, the webhook and both commands', async () => {
    const sentence = 'proofHolds is true on chain and false in the replay'
    expect(stage.logged).toContain(`Lobby ${table.lobbyId}: diverged at step 4 (PROOF): ${sentence}`)
    const found = await stage.api.read('{ replayDivergences(where: { kind: PROOF }) { nodes { lobbyId } } }')
    expect(found.replayDivergences.nodes).toEqual([{ lobbyId: String(table.lobbyId) }])
    const notices = await watches.find(({ kind }) => kind === 'DIVERGENCE').found.execute(stage.db)
    expect(notices.rows).toMatchObject([{ details: { kind: 'PROOF' } }])
    expect((await cli.run(['divergences', '--kind', 'proof', '--csv'])).stdout).toMatch(/PROOF.*proofHolds/)
    const { code, stdout } = await cli.run(['replay', String(table.lobbyId)])
    expect(stdout).toMatch(/! {2}PROOF divergence.*Deal 1: its proof FAILS.*DIVERGED/s)
    expect(code).toBe(1)
  })

  it('stays diverged through play, a rebuild, a new build and the engine’s removal', async () => {
    const found = await stage.divergences(table)
    const standing = async () => [await read(table, VERDICT), await stage.divergences(table)]
    await table.hit()
    await stage.synced()
    expect(await standing()).toEqual([verdict('DIVERGED', 'FAILED'), found])
    await stage.replayWith([nextBuild], { rpcUrls: [] })
    await requestRebuild(stage.db, 'replay')
    await stage.synced()
    expect(await standing()).toEqual([verdict('DIVERGED', 'FAILED'), found])
    expect(await read({ lobbyId: 1n }, VERDICT)).toEqual(verdict('VERIFIED', 'VERIFIED'))
    await stage.replayWith([])
    expect(await standing()).toEqual([verdict('DIVERGED'), found])
    await stage.replayWith([pushflip])
    await eventually(async () => expect(await standing()).toEqual([verdict('DIVERGED', 'FAILED'), found]))
  })

  it('is cleared by a reorg that puts a real proof in its place', async () => {
    await stage.revertTo(fork)
    await table.commitDeck(deck)
    await shows(table, VERDICT, verdict('VERIFIED', 'VERIFIED'))
    expect([await read(table, 'deals { cards }'), await stage.divergences(table)]).toEqual([
      { deals: [{ cards: [] }] },
      [],
    ])
  })

  it('has its deal marked for a card that is not the deck’s', async () => {
    const { hasher: address } = stage
    const real = await chain.client.getCode({ address })
    await table.act(table.seats[0], pushflipMoves.hit)
    // PUSH32 the link, and return it.
    const link = numberToHex(deck.links[0], { size: 32 }).slice(2)
    await chain.client.setCode({ address, bytecode: `0x7f${link}60005260206000f3` })
    const swapped = (deck.cards[0] + 1) % 52
    await table.act(table.dealer, pushflipMoves.reveal(swapped, deck.links[1]))
    await chain.client.setCode({ address, bytecode: real })
    await stage.synced()
    expect(await read(table, 'replay { status } deals { cards proofStatus revealStatus verified }')).toEqual({
      replay: { status: 'DIVERGED' },
      deals: [{ cards: [swapped], proofStatus: 'VERIFIED', revealStatus: 'FAILED', verified: false }],
    })
    expect(await stage.divergences(table)).toMatchObject([{ kind: 'REJECTED', step: 6 }])
  })
})

describe('a table with a dealer and a sponsor', () => {
  const ADVICE = 'action score bustingOutcomes outcomes bustProbability'
  const viewer = async (table, address, fields) =>
    (await read(table, `viewer(address: "${address}") { ${fields} }`)).viewer
  let table, seats, sponsor

  it('has a seat for a sponsor, and none for its dealer', async () => {
    const [opener, giver, , dealer] = chain.players
    const lobbyId = await chain.open(opener, { game: stage.lax, config: pushflipConfig({ dealer }) })
    await chain.writeHub(giver, 'enterLobby', lobbyId, 250n, pushflipEntry('TREASURY'))
    await stage.synced()
    expect(await read({ lobbyId }, 'entryStake seats')).toEqual({ entryStake: '1000', seats: [null, null] })
    expect(await viewer({ lobbyId }, dealer, 'canJoin')).toEqual({ canJoin: false })
    await chain.transact(giver, (await viewer({ lobbyId }, giver, 'joinCall { to data }')).joinCall)
    await stage.synced()
    expect(await viewer({ lobbyId }, giver, 'seat stake canJoin')).toEqual({ seat: 0, stake: '1250', canJoin: false })
  })

  it('waits for its dealer, and numbers a second deal after everyone busts', async () => {
    seats = [`0x${'a1'.repeat(20)}`, `0x${'a2'.repeat(20)}`]
    sponsor = `0x${'a3'.repeat(20)}`
    const dealer = `0x${'a4'.repeat(20)}`
    for (const account of [...seats, sponsor, dealer]) await chain.equip(account)
    table = await seatPushflip(chain, { game: stage.lax, seats, dealer, dealerPay: 100n })
    await table.enter(sponsor, 500n, 'TREASURY')
    await table.start()
    await stage.synced()
    expect(await viewer(table, dealer, 'seat isTurn legalEntries { kind }')).toEqual({
      seat: null,
      isTurn: true,
      legalEntries: [],
    })
    await table.dealStacked([0, 13, 1, 14])
    for (const move of ['hit', 'hit', 'decline', 'hit', 'hit', 'decline']) await table[move]()
    const { binding } = await table.commitSeed(2n)
    await table.commitDeck(stackDeck([12, 11, 25]))
    await stage.synced()
    expect((await read(table, 'deals { number binding cards }')).deals).toMatchObject([
      { number: 1, cards: [0, 13, 1, 14] },
      { number: 2, cards: [], binding: String(binding) },
    ])
  })

  it('gives the engine’s advice, and the calls that buy a scry and a second chance', async () => {
    async function buy(kind, stake) {
      const fields = 'legalEntries { kind stake data call { to data } }'
      const { legalEntries } = await viewer(table, seats[0], fields)
      expect(legalEntries).toMatchObject([{ kind, stake, data: pushflipEntry(kind) }])
      expect(await viewer(table, seats[1], fields)).toEqual({ legalEntries: [] })
      await chain.transact(seats[0], legalEntries[0].call)
    }
    await table.hit()
    await table.hit()
    await stage.synced()
    const fields = `step mine: advice(seat: 0) { ${ADVICE} } idle: advice(seat: 1) { score } none: advice(seat: 9) { score }`
    const shown = await read(table, fields)
    const { gameState } = await chain.readHub('getLobby', table.lobbyId)
    const [config, state] = [pushflip.codecs.config.decode(table.config), pushflip.codecs.state.decode(gameState)]
    const lobby = { phase: 'WAITING_PLAYER_ACTION', pot: 4500n, feeBps: 0, opener: zeroAddress }
    const own = adviseSeat(pushflip.view({ lobby, config, state, timestamp: state.since }, { seat: 0 }), 0)
    const mine = { ...own, bustingOutcomes: String(own.bustingOutcomes), outcomes: String(own.outcomes) }
    expect(shown).toMatchObject({ mine, idle: null, none: null })
    expect(mine).toMatchObject({ action: 'HIT', score: 25, bustingOutcomes: '6', outcomes: '92' })

    await buy('SCRY', '250')
    await table.reveal()
    await stage.synced()
    expect((await read(table, fields)).mine).toMatchObject({ action: 'STAY', bustProbability: 1 })
    expect(await read(table, fields, `atStep: ${shown.step}`)).toEqual(shown)
    await table.hit()
    await stage.synced()
    await buy('SECOND_CHANCE', '500')
  })

  it('pays everyone by claims, and counts only its seats as players', async () => {
    await table.stay()
    await table.stay()
    await stage.synced()
    const paid = []
    for (const address of [seats[0], table.dealer, sponsor, burnAddress]) {
      const owed = 'collectables { nodes { claimId amount call { to data } } }'
      const { nodes } = (await stage.api.read(`{ player(address: "${address}") { ${owed} } }`)).player.collectables
      const claim = nodes[0]
      expect(claim.claimId).toBe(padAddress(address))
      expect(await viewer(table, address, 'collectables { amount }')).toEqual({
        collectables: [{ amount: claim.amount }],
      })
      await chain.transact(chain.owner, claim.call)
      paid.push(claim.amount)
    }
    await stage.synced()
    expect(await viewer(table, table.dealer, 'claimedAmount')).toEqual({ claimedAmount: '2100' })
    const { leaderboard, player } = await stage.api.read(`{
      leaderboard(token: "${chain.token}", game: "${stage.lax}") { nodes { player { address } played wins staked won } }
      player(address: "${table.dealer}") { totals { nodes { played wins staked won atStake } } }
    }`)
    expect(leaderboard.nodes).toEqual([
      { player: { address: seats[0] }, played: 1, wins: 1, staked: '1750', won: paid[0] },
      { player: { address: seats[1] }, played: 1, wins: 0, staked: '1000', won: '0' },
    ])
    expect(player.totals.nodes).toEqual([{ played: 0, wins: 0, staked: '0', won: '0', atStake: '0' }])
  })
})

it("stores a table's next card in a batch with a lobby whose engine is new", async () => {
  const table = await seatPushflip(chain, { game: stage.lax })
  await table.start()
  await table.dealStacked([0, 1])
  await table.hit()
  const other = await chain.seatBones()
  await stage.synced()
  await stage.stopReplay()
  await table.stay()
  await table.hit()
  await chain.writeHub(chain.owner, 'startLobby', other, '0x')
  await eventually(async () => expect(await read({ lobbyId: other }, 'step')).toEqual({ step: 1 }))

  // Driven by hand, as the upgrade of so few lobbies would be over before the first batch.
  const cursor = stage.db.selectFrom('cursors').select('position').where('name', '=', 'replay')
  const { position } = await cursor.executeTakeFirstOrThrow()
  const replay = createReplay({ ...chain, db: stage.db, engines: [pushflip, bones] })
  const change = await replay.advance((await readLogAfter(stage.db, position, 100)).entries, position)
  await stage.db.transaction().execute(change.write)
  expect(await read(table, 'deals { cards }')).toEqual({ deals: [{ cards: [0, 1] }] })
  expect(await read({ lobbyId: other }, 'replay { status }')).toEqual({ replay: { status: 'VERIFIED' } })
})
