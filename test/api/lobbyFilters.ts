import { numberToHex } from 'viem'
import { afterEach, describe, expect, it } from 'vitest'
import { lobbyPhases } from '../../engine/index.js'
import { seededRandom } from '../support/seededRandom.js'
import { addChain, addLobbies, addObservation, address, range, word } from './rows.js'
import { codeOf, db, read } from './serveApi.js'
import { walk } from './walkLobbies.js'

const accounts = ['a1', 'b2', 'c3'].map(address)
const [keys, pots] = [['00', '01', '02'].map(word), [0n, 5n, 40n, 10n ** 30n]]
const phases = lobbyPhases.slice(1)

/** Sixty lobbies with many ties, some of whose waits are stale, pending or without a deadline. */
async function addCrowd({ pick, chance, below }, openedAt, among = phases) {
  const lobbies = range(60).map((i) => ({
    ...{ id: BigInt(i + 1), phase: pick(among), pot: pick(pots), key: pick(keys), openedAt: BigInt(openedAt(i)) },
    ...{ game: pick(accounts), token: pick(accounts), opener: pick(accounts) },
  }))
  await addLobbies(...lobbies)
  const crowd = []
  for (const lobby of lobbies) {
    const lobbyId = lobby.id
    const [entrants, invitees] = [0, 1].map(() => accounts.filter(() => chance(0.6)))
    const totals = { lobbyId, position: 1n, totalStake: 1n, contributionCount: 1, refunded: false }
    for (const [index, address] of entrants.entries())
      await db
        .insertInto('participants')
        .values({ ...totals, index, address })
        .execute()
    for (const address of invitees) await db.insertInto('invitees').values({ lobbyId, address }).execute()
    const flaw = chance(0.25) && pick([{ pending: true }, { problem: 'It reverts.' }, { stateDigest: word('ee') }])
    await addObservation({ lobbyId, ...flaw })
    const time = () => pick([null, 700n, 800n, 2n ** 256n - 1n])
    const waits = range(below(3)).map((index) => ({ index, dueAt: time(), forfeitAt: time() }))
    for (const wait of waits)
      await db
        .insertInto('waits')
        .values({ lobbyId, kind: 'PLAYER_ACTION', subject: word('00'), ...wait })
        .execute()
    const counts = !flaw && !['RESOLVED', 'CANCELLED'].includes(lobby.phase)
    const times = counts ? waits.flatMap(({ dueAt, forfeitAt }) => [dueAt, forfeitAt]).filter(Boolean) : []
    crowd.push({ ...lobby, entrants, invitees, deadline: times.sort((a, b) => Number(a - b))[0] ?? null })
  }
  return crowd
}

const conditions = {
  phase: [(r) => r.pick(phases), (lobby, value) => lobby.phase === value],
  phases: [(r) => phases.filter(() => r.chance(0.6)), (lobby, value) => value.includes(lobby.phase)],
  game: [(r) => r.pick(accounts), (lobby, value) => lobby.game === value],
  token: [(r) => r.pick(accounts), (lobby, value) => lobby.token === value],
  opener: [(r) => r.pick(accounts), (lobby, value) => lobby.opener === value],
  participant: [(r) => r.pick(accounts), (lobby, value) => lobby.entrants.includes(value)],
  invitee: [(r) => r.pick(accounts), (lobby, value) => lobby.invitees.includes(value)],
  key: [(r) => r.pick(keys), (lobby, value) => lobby.key === value],
  minPot: [(r) => String(r.pick(pots)), (lobby, value) => lobby.pot >= BigInt(value)],
  maxPot: [(r) => String(r.pick(pots)), (lobby, value) => lobby.pot <= BigInt(value)],
  openedFrom: [(r) => r.below(15), (lobby, value) => lobby.openedAt >= value],
  openedTo: [(r) => 5 + r.below(20), (lobby, value) => lobby.openedAt <= value],
}
const orders = {
  ID_ASC: (a, b) => a.id - b.id,
  ID_DESC: (a, b) => b.id - a.id,
  POT_ASC: (a, b) => a.pot - b.pot || a.id - b.id,
  POT_DESC: (a, b) => b.pot - a.pot || b.id - a.id,
  DEADLINE_ASC: (a, b) => (a.deadline ?? 2n ** 300n) - (b.deadline ?? 2n ** 300n) || a.id - b.id,
}

describe('a list of lobbies', () => {
  afterEach(() => db.deleteFrom('invitees').execute())

  it.each([
    ['our hub', null, (i) => Math.floor(i / 3)],
    ['a hub whose ids are in no order of time', 'other+1', (i) => (i * 7) % 20],
  ])('pages through any filters in any order, on %s', async (_hub, adapter, openedAt) => {
    const random = seededRandom(adapter ? 2 : 1)
    await addChain()
    await db.updateTable('chain').set({ adapter }).execute()
    const crowd = await addCrowd(random, openedAt)
    const { lobbies } = await read('{ lobbies { nodes { nextDeadline } } }')
    expect(lobbies.nodes).toEqual(crowd.map(({ deadline }) => ({ nextDeadline: deadline && String(deadline) })))

    const names = Object.keys(conditions)
    for (const [order, compare] of Object.entries(orders)) {
      for (const name of names) {
        const chosen = [name, ...names.filter(() => random.chance(0.1))]
        const where = Object.fromEntries(chosen.map((one) => [one, conditions[one][0](random)]))
        const ids = crowd
          .filter((lobby) => chosen.every((one) => conditions[one][1](lobby, where[one])))
          .sort((a, b) => Number(compare(a, b)))
          .map(({ id }) => Number(id))
        expect(await walk(where, order, 11), JSON.stringify([order, where])).toEqual({ ids, totalCount: ids.length })
      }
    }
  })

  it('pages by deadline among more live lobbies than it would sort', async () => {
    const crowd = await addCrowd(seededRandom(3), Number, ['IN_PROGRESS'])
    const ids = crowd.sort((a, b) => Number(orders.DEADLINE_ASC(a, b))).map(({ id }) => Number(id))
    expect(await walk({ minPot: 0 }, 'DEADLINE_ASC', 7)).toEqual({ ids, totalCount: 60 })
  })

  it('merges the deadlines of several phases', async () => {
    const among = ['WAITING_FOR_PLAYERS', 'WAITING_PLAYER_ACTION']
    const crowd = await addCrowd(seededRandom(4), Number, among)
    const ids = crowd.sort((a, b) => Number(orders.DEADLINE_ASC(a, b))).map(({ id }) => Number(id))
    expect(await walk({ phases: among }, 'DEADLINE_ASC', 7)).toEqual({ ids, totalCount: 60 })
  })

  it("gives a player's lobbies alike to one account and to several", async () => {
    const crowd = await addCrowd(seededRandom(5), Number)
    const ofPlayer = (address, i) =>
      `p${i}: player(address: "${address}") { lobbies(where: $where, orderBy: $order, first: 9) { nodes { id } } }`
    for (const [order, compare] of Object.entries(orders)) {
      for (const among of [phases, ['WAITING_FOR_PLAYERS', 'IN_PROGRESS']]) {
        const expected = crowd
          .filter(({ entrants, phase }) => entrants.includes(accounts[0]) && among.includes(phase))
          .sort((a, b) => Number(compare(a, b)))
          .slice(0, 9)
        expect(expected).not.toEqual([])
        for (const asking of [accounts.slice(0, 1), accounts]) {
          const query = `query ($where: LobbyFilter, $order: LobbyOrder) { ${asking.map(ofPlayer)} }`
          const { p0 } = await read(query, { where: { phases: among }, order })
          expect(p0.lobbies.nodes).toEqual(expected.map(({ id }) => ({ id: String(id) })))
        }
      }
    }
  })

  it('takes bounds of any size, and a key in any letter case', async () => {
    await addChain()
    await addLobbies({ key: word('ab') })
    const [huge, negative] = ['9'.repeat(200), `-${'9'.repeat(200)}`]
    const count = async (where) => (await walk(where, 'POT_DESC', 5)).ids.length
    expect(await count({ minPot: negative, maxPot: huge, openedFrom: negative, openedTo: huge })).toBe(1)
    expect(await count({ key: ` 0x${'AB'.repeat(32)} ` })).toBe(1)
    for (const where of [{ minPot: huge }, { maxPot: negative }, { openedFrom: huge }, { openedTo: negative }])
      expect(await count(where)).toBe(0)
    expect(await count({ phases: [] })).toBe(0)
    expect(await count({ key: numberToHex(0xab) })).toBe(0)
  })

  it('takes the cursors that were released, and none of another order', async () => {
    await addLobbies({}, { id: 2n }, { id: 3n })
    const from = (text) => `after: "${Buffer.from(text).toString('base64url')}"`
    expect(
      await read(`{
        up: lobbies(${from('lobbies(ID_ASC):2')}) { nodes { id } }
        down: lobbies(orderBy: ID_DESC, ${from('lobbies(ID_DESC):2')}) { nodes { id } } }`),
    ).toEqual({ up: { nodes: [{ id: '3' }] }, down: { nodes: [{ id: '1' }] } })
    for (const text of ['lobbies(POT_ASC):5:1', 'lobbies(POT_DESC):1', 'lobbies(POT_DESC):NaN:1'])
      expect(await codeOf(`{ lobbies(orderBy: POT_DESC, ${from(text)}) { nodes { id } } }`)).toBe('BAD_CURSOR')
  })
})
