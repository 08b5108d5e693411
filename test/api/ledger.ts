import { describe, expect, it } from 'vitest'
import { bones } from '../../engine/index.js'
import { addBones, addEntry, alice, bob, stake, word } from './rows.js'
import { afterNextStatement, ask, codeOf, db, read, readLobby, seen, useEngines } from './serveApi.js'

const entrants = ({ ledger }) => [0, 1].map((index) => ledger.participantAt(index) ?? null)

describe("a lobby's ledger", () => {
  it('is loaded for an engine that reads it, in one statement for all lobbies and fields', async () => {
    useEngines([{ ...bones, seats: entrants, view: ({ ledger }) => ledger.getContribution(0) }])
    await addBones({}, { contributionCount: 0, participantCount: 0, pot: 0n })
    await addEntry(1n, alice)
    await addEntry(2n, bob)
    seen.statements = 0
    const { lobbies } = await read('{ lobbies(orderBy: ID_DESC) { nodes { seats view } } }')
    const entry = { contributionId: 0, amount: String(stake), cumulativePot: String(stake), positionId: word('00') }
    expect(lobbies.nodes).toEqual([
      { seats: [null, null], view: null },
      ...[bob, alice].map((participant) => ({
        seats: [participant, null],
        view: { ...entry, participant, contributedAt: '200' },
      })),
    ])
    expect(seen.statements).toBe(4)
  })

  it('is loaded for an engine that catches what the first reading throws', async () => {
    function view(ctx) {
      try {
        return entrants(ctx)
      } catch {
        return []
      }
    }
    useEngines([{ ...bones, view }])
    await addBones()
    await addEntry(1n, alice)
    expect(await readLobby('view')).toEqual({ view: [alice, null] })
  })

  /** Reads lobby 1's seats, and makes `change` after its row is read and before its ledger is. */
  async function readAcross(change) {
    await addBones()
    await addEntry(1n, alice)
    useEngines([{ ...bones, seats: entrants }])
    afterNextStatement(change)
    return ask('{ lobby(id: 1) { seats } }')
  }

  it('leaves out an entry that came after the lobby was read', async () => {
    const result = await readAcross(async () => {
      await addEntry(1n, bob, 1)
      await db.updateTable('contributions').set({ position: 11n }).where('contributionId', '=', 1).execute()
      await db
        .updateTable('lobbies')
        .set({ position: 11n, stateDigest: word('d2'), contributionCount: 2 })
        .execute()
    })
    expect(result).toEqual({ data: { lobby: { seats: [alice, null] } } })
  })

  it.each([
    ['removes', () => db.deleteFrom('contributions').execute()],
    [
      'replaces',
      async () => {
        await db.updateTable('contributions').set({ participant: bob }).execute()
        await db
          .updateTable('lobbies')
          .set({ stateDigest: word('d2') })
          .execute()
      },
    ],
  ])('is as it was if a reorg %s an entry after the lobby was read', async (_case, reorg) => {
    expect(await readAcross(reorg)).toEqual({ data: { lobby: { seats: [alice, null] } } })
  })

  it('is refused if it does not add up to the lobby', async () => {
    await addBones()
    useEngines([{ ...bones, seats: entrants }])
    expect(await ask('{ lobby(id: 1) { seats } }')).toMatchObject({
      data: { lobby: { seats: null } },
      errors: [{ extensions: { code: 'LOBBY_CHANGED' } }],
    })
  })

  it("is refused unread if it would pass the request's allowance", async () => {
    useEngines([{ ...bones, seats: entrants }])
    await addBones({ contributionCount: 200_001 })
    seen.statements = 0
    expect(await codeOf('{ lobby(id: 2) { seats } }')).toBe('LEDGER_TOO_LARGE')
    expect(seen.statements).toBe(3)
  })
})
