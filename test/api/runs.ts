import { afterEach, describe, expect, it } from 'vitest'
import { tableCodec } from '../../engine/index.js'
import { addChain, addLobbies, addSteps, alice, game, range, word } from './rows.js'
import { afterNextStatement, changesMade, codeOf, db, read, readLobby, seen } from './serveApi.js'

const seats = [{ player: alice, status: 'RUNNING', packets: 0 } as const]
const gameState = tableCodec.encode({ since: 1n, round: 1, seats, folds: [word('f0')], results: [null] })

const addGame = (hasTranscripts) =>
  db.insertInto('games').values({ address: game, position: 1n, hasLiveness: true, hasTranscripts }).execute()

/** Lobbies of a transcript game with no engine, each past its opening randomness. */
async function addTables(...ids: bigint[]) {
  await addLobbies(...ids.map((id) => ({ id, gameState, step: 2 })))
  for (const id of ids) await addSteps(id, ['START', 'RANDOMNESS'])
  await db.updateTable('steps').set({ gameState }).execute()
}

async function addRun(lobbyId: bigint) {
  const seat = { lobbyId, seat: 0, position: 10n }
  const run = { player: alice, packets: 1, fold: word('f0'), result: word('01'), run: '{"xp":7}', score: 2n ** 40n }
  await db
    .insertInto('runs')
    .values({ ...seat, ...run })
    .execute()
  const events = ['FIND', 'KILL', 'FIND'].map((kind, index) => ({
    ...seat,
    index,
    packet: 0,
    instruction: index,
    kind,
    fields: '{}',
  }))
  await db.insertInto('runEvents').values(events).execute()
}

describe("a lobby's runs", () => {
  afterEach(() => Promise.all([db.deleteFrom('runs').execute(), db.deleteFrom('runEvents').execute()]))

  it('are null until the game is asked, and empty in another kind of game', async () => {
    await addTables(1n)
    expect(await readLobby('runs { seat }')).toEqual({ runs: null })
    await addGame(false)
    expect(await readLobby('runs { seat }')).toEqual({ runs: [] })
  })

  it('have their words with no engine, and nothing of the replay’s that a reorg has cut', async () => {
    await Promise.all([addChain(), addGame(true), addTables(1n), addRun(1n)])
    const fields = 'runs { words score } runEvents { totalCount }'
    const words = [word('5e')]
    expect(await readLobby(fields)).toEqual({ runs: [{ words, score: 2 ** 40 }], runEvents: { totalCount: 3 } })
    await db.updateTable('cursors').set({ rewindTo: 9n }).where('name', '=', 'replay').execute()
    expect(await readLobby(fields)).toEqual({ runs: [{ words, score: null }], runEvents: { totalCount: 0 } })
  })

  it('take as many statements for many lobbies as for one', async () => {
    const ids = range(5).map((index) => BigInt(index + 1))
    await Promise.all([addGame(true), addTables(...ids), ...ids.map(addRun)])
    async function statementsFor(first) {
      seen.statements = 0
      const { lobbies } = await read(
        `{ lobbies(first: ${first}) { nodes { runs { words current } runEvents(kind: "kill") { nodes { instruction } } } } }`,
      )
      const node = { runs: [{ words: [word('5e')], current: { xp: 7 } }], runEvents: { nodes: [{ instruction: 1 }] } }
      expect(lobbies.nodes).toEqual(Array(first).fill(node))
      return seen.statements
    }
    expect(await statementsFor(5)).toBe(await statementsFor(1))
  })

  it('page their events within a filter, and take any text for a kind', async () => {
    await Promise.all([addTables(1n), addRun(1n)])
    const page = async (more) =>
      (await readLobby(`runEvents(${more}) { nodes { instruction } pageInfo { endCursor } }`)).runEvents
    const { pageInfo } = await page('kind: "FIND", first: 1')
    expect((await page(`kind: "FIND", after: "${pageInfo.endCursor}"`)).nodes).toEqual([{ instruction: 2 }])
    for (const filter of ['seat: 1', 'kind: "\\u0000"', `kind: "' or true --"`])
      expect((await page(filter)).nodes).toEqual([])
    expect(await codeOf('{ lobby(id: 1) { runEvents(seat: -1) { totalCount } } }')).toBe('BAD_USER_INPUT')
  })

  it('refuse words from steps that do not lead to the lobby, or that pass the allowance', async () => {
    await Promise.all([addGame(true), addTables(1n), addLobbies({ id: 2n, gameState, step: 200_001 })])
    expect(await codeOf('{ lobby(id: 2) { runs { words } } }')).toBe('LEDGER_TOO_LARGE')
    afterNextStatement(() => db.updateTable('steps').set({ gameState: '0x03' }).execute())
    expect(await codeOf('{ lobby(id: 1) { runs { words } } }')).toBeUndefined()
    await changesMade()
    expect(await codeOf('{ lobby(id: 1) { runs { words } } }')).toBe('LOBBY_CHANGED')
  })
})
