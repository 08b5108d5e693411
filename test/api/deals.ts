import { afterEach, describe, expect, it } from 'vitest'
import { addBones, addLobbies, alice, game, range, word } from './rows.js'
import { codeOf, db, read, readLobby, seen } from './serveApi.js'

/** Its seed, randomness and deck are at positions 5 to 7, and a card at each of 8 to 11. The second card is bad. */
async function addDeal(lobbyId: bigint) {
  const signals = { seedHash: 1n, binding: 2n, entropy: 3n, link: 4n }
  const positions = { seedPosition: 5n, entropyPosition: 6n, deckPosition: 7n }
  const deal = { lobbyId, number: 1, game, ...signals, ...positions, proof: word('00'), isValid: true }
  await db.insertInto('deals').values(deal).execute()
  const reveal = (index) => ({
    lobbyId,
    deal: 1,
    index,
    position: BigInt(8 + index),
    card: index,
    isValid: index !== 1,
  })
  await db.insertInto('reveals').values(range(4).map(reveal)).execute()
}

describe("a lobby's deals", () => {
  afterEach(() => Promise.all([db.deleteFrom('deals').execute(), db.deleteFrom('reveals').execute()]))

  it.each([
    [null, [{ cards: [0, 1, 2], proofStatus: 'VERIFIED', verified: false }]],
    [8n, [{ cards: [0], proofStatus: 'VERIFIED', verified: true }]],
    [6n, [{ cards: [], proofStatus: 'NONE', verified: false }]],
    [4n, []],
  ])('show nothing that is past the lobby, or past a cut at %s', async (rewindTo, deals) => {
    await Promise.all([addLobbies({}), addDeal(1n)])
    await db.updateTable('cursors').set({ rewindTo }).where('name', '=', 'replay').execute()
    expect(await readLobby('deals { cards proofStatus verified }')).toEqual({ deals })
  })

  it('take as many statements for many lobbies as for one', async () => {
    const ids = range(5).map((index) => BigInt(index + 1))
    await Promise.all([addLobbies(...ids.map((id) => ({ id }))), ...ids.map(addDeal)])
    async function statementsFor(first) {
      seen.statements = 0
      const { lobbies } = await read(`{ lobbies(first: ${first}) { nodes { deals { number final } } } }`)
      expect(lobbies.nodes).toEqual(Array(first).fill({ deals: [{ number: 1, final: false }] }))
      return seen.statements
    }
    expect(await statementsFor(5)).toBe(await statementsFor(1))
  })

  it('are none in another game, which has no advice and sells nothing', async () => {
    await addBones({})
    const fields = `deals { number } advice(seat: 0) { action } viewer(address: "${alice}") { legalEntries { kind } }`
    expect(await readLobby(fields)).toEqual({ deals: [], advice: null, viewer: { legalEntries: [] } })
    expect(await codeOf('{ lobby(id: 1) { advice(seat: -1) { action } } }')).toBe('BAD_USER_INPUT')
  })
})
