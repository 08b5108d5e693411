import { describe, expect, it } from 'vitest'
import { createTournaments } from '../support/tournaments.js'
import { chain, fork, live, openBones, startAnother, synced } from './stage.js'
import { until } from './startLive.js'

const BRACKET = `subscription ($id: BigInt!, $resume: String) {
  tournament(id: $id, resume: $resume) {
    cause reorged resume
    tournament { status entrants { address } rounds { matches { status lobbies { lobby { participantCount } } } } }
  }
}`
const latest = ({ results }) => Object.values(results.at(-1)?.data ?? {})[0]
const reorgs = ({ results }) => results.filter(({ data }) => Object.values(data)[0].reorged).length
const comesTo = (watch, update) => until(() => expect(latest(watch)).toMatchObject(update))
const withEntries = (participantCount) => ({
  tournament: { rounds: [{ matches: [{ status: 'PLAYING', lobbies: [{ lobby: { participantCount } }] }] }] },
})

let accounts = 0xc000
/** Accounts whose profiles no other test holds. */
async function newPlayers(count) {
  const players = Array.from({ length: count }, () => `0x${(++accounts).toString(16).padStart(40, '0')}`)
  for (const player of players) await chain.equip(player)
  return players
}

describe('a subscription to a tournament', () => {
  it('follows it and its lobbies from before it exists, and is not read for anything else', async () => {
    const cup = createTournaments(chain)
    const players = await newPlayers(2)
    const id = (await cup.read('tournamentCount')) + 1n
    const bracket = live.watch(BRACKET, { id: String(id) }, 'ws')
    expect(await bracket.next()).toMatchObject({ cause: 'CURRENT', reorged: false, tournament: null })

    await cup.seeded({ players })
    await comesTo(bracket, { cause: 'CHANGED', tournament: { rounds: [{ matches: [{ status: 'WAITING' }] }] } })
    const match = await cup.open((await cup.matches(id))[0])
    await comesTo(bracket, withEntries(0))
    await cup.enter(match, match.first)
    await comesTo(bracket, withEntries(1))

    await synced()
    await live.settled()
    const { reads } = live.seen
    await cup.create()
    await openBones()
    await live.settled()
    expect(live.seen.reads).toBe(reads)

    // A walkover's deadline passes with no event, and a result reaches those who follow the lobby or the player.
    const viewer = live.watch(
      `subscription { tournament(id: ${id}) { tournament { viewer(address: "${match.second}") { action } } } }`,
    )
    const lobby = live.watch(`subscription { lobby(id: ${match.lobbyId}) { lobby { tournamentMatch { status } } } }`)
    const player = live.watch(
      `subscription { player(address: "${match.first}") { player { profiles { nodes { wins holder } } } } }`,
    )
    await comesTo(viewer, { tournament: { viewer: { action: 'ENTER_MATCH' } } })
    await chain.passTime(601)
    await comesTo(viewer, { tournament: { viewer: { action: 'WAIT' } } })
    await cup.record(match)
    await comesTo(lobby, { lobby: { tournamentMatch: { status: 'WALKOVER' } } })
    await comesTo(player, { player: { profiles: { nodes: [{ wins: 1, holder: cup.address }] } } })
    await cup.windUp(id)
    await comesTo(player, { player: { profiles: { nodes: [{ holder: match.first }] } } })
    expect(reorgs(bracket)).toBe(0)
  })

  it('says once that a reorg took back its own event or a lobby’s, here and after a reconnect elsewhere', async () => {
    const cup = createTournaments(chain)
    const [gone, instead, ...players] = await newPlayers(4)
    const [open, spared, playing] = [await cup.create(), await cup.create(), await cup.seeded({ players })]
    const match = await cup.open((await cup.matches(playing))[0])
    const reorg = await fork()
    await cup.join(open, gone)
    await cup.enter(match, match.first)
    await synced()
    const watches = [open, playing, spared].map((id) => live.watch(BRACKET, { id: String(id) }))
    const bare = live.watch(`subscription { tournament(id: ${playing}) { reorged } }`)
    const player = live.watch(
      `subscription { player(address: "${gone}") { reorged player { tournaments { totalCount } } } }`,
    )
    const before = await Promise.all([...watches, bare, player].map((watch) => watch.next()))
    expect(before.slice(0, 2)).toMatchObject([{ tournament: { entrants: [{ address: gone }] } }, withEntries(1)])

    await reorg(() => cup.join(open, instead))
    await comesTo(watches[0], { tournament: { entrants: [{ address: instead }] } })
    await comesTo(watches[1], withEntries(0))
    await comesTo(player, { player: { tournaments: { totalCount: 0 } } })
    await expect.poll(() => reorgs(bare)).toBeGreaterThan(0)
    await live.settled()
    expect([...watches, bare, player].map(reorgs)).toEqual([1, 1, 0, 1, 1])

    const elsewhere = await startAnother()
    const resumed = async (id, { resume }) =>
      (await elsewhere.watch(BRACKET, { id: String(id), resume }).next()).reorged
    expect(await resumed(open, before[0])).toBe(true)
    expect(await resumed(playing, before[1])).toBe(true)
    expect(await resumed(spared, before[2])).toBe(false)
    expect(await resumed(open, latest(watches[0]))).toBe(false)
  })

  it('says when a tournament becomes final', async () => {
    const id = await createTournaments(chain).create()
    const watch = live.watch(`subscription { tournament(id: ${id}) { tournament { final } } }`)
    await comesTo(watch, { tournament: { final: false } })
    await chain.client.mine({ blocks: 21 })
    await comesTo(watch, { tournament: { final: true } })
  })
})
