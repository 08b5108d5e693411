import { describe, expect, it, vi } from 'vitest'
import { bones, rps } from '../../engine/index.js'
import {
  addBones,
  addChain,
  addGame,
  addLobbies,
  alice,
  bob,
  bonesState,
  game,
  hub,
  otherGame,
  range,
  stake,
} from './rows.js'
import { codeOf, db, read, readLobby, seen, useEngines } from './serveApi.js'

const fields = `decodedConfig offering { id } entryStake decodedState seats seatsToAct view
  legalMoves(seat: 1) { move data undo forced } outcome { ranking reason }`

describe("a lobby's engine", () => {
  it('decodes a match in play, and lists the moves with their data', async () => {
    await addBones()
    const place = (column, forced) => {
      const data = `0x${'1'.padStart(64, '0')}${String(column).padStart(64, '0')}`
      return { move: { kind: 'PLACE', column }, data, undo: false, forced }
    }
    expect(await readLobby(fields)).toEqual({
      decodedConfig: { requiredStake: String(stake), turnSeconds: 30 },
      offering: { id: 'live' },
      entryStake: String(stake),
      decodedState: { ...bonesState, since: '500' },
      seats: [alice, bob],
      seatsToAct: [1],
      view: {
        turn: 1,
        die: 4,
        seats: [
          { player: alice, board: bonesState.boards[0], score: 17 },
          { player: bob, board: bonesState.boards[1], score: 6 },
        ],
      },
      legalMoves: [place(1, true), place(2, false)],
      outcome: null,
    })
  })

  it('ranks a match that has ended, and may find it of no offering', async () => {
    const config = bones.codecs.config.encode({ requiredStake: 0n, turnSeconds: 31 })
    await addBones({ phase: 'RESOLVED', config, gameState: bones.codecs.state.encode({ ...bonesState, quitter: 0 }) })
    expect((await read(`{ lobby(id: 2) { ${fields} } }`)).lobby).toMatchObject({
      ...{ offering: null, entryStake: '0', seatsToAct: [], legalMoves: [] },
      outcome: { ranking: [[bob], [alice]], reason: 'QUIT' },
    })
  })

  it('leaves every field null where there is none', async () => {
    await addBones({ game: otherGame })
    expect(Object.values((await read(`{ lobby(id: 2) { ${fields} } }`)).lobby)).toEqual(Array(9).fill(null))
  })

  it("goes by the chain's time, and lists no move that takes a secret", async () => {
    await addChain()
    await addGame(game, rps)
    const state = { players: [alice, bob], since: 500n, round: 1, wins: [0, 0], quitter: null, abandoned: false }
    await addLobbies({
      config: rps.codecs.config.encode({ requiredStake: 1n, windowSeconds: 400, winsNeeded: 2 }),
      gameState: rps.codecs.state.encode({ ...state, commitments: [null, null], picks: [null, null], lastPicks: null }),
    })
    expect(await readLobby('seatsToAct legalMoves(seat: 0) { data }')).toEqual({ seatsToAct: [0, 1], legalMoves: [] })
    await db.updateTable('chain').set({ headTimestamp: 901n }).execute()
    expect(await readLobby('seatsToAct')).toEqual({ seatsToAct: [] })
  })

  it('is told the seat, the hub and a time no earlier than the lobby, and no secret', async () => {
    useEngines([
      {
        ...bones,
        view: ({ chainId, hub, blockNumber, timestamp }, reader) => [chainId, hub, blockNumber, timestamp, reader],
      },
    ])
    await addBones({ blockNumber: 11n, changedAt: 950n })
    expect(await read('{ a: lobby(id: 1) { view(seat: 0) } b: lobby(id: 2) { view } }')).toEqual({
      a: { view: [11297108109, hub, '9', '900', { seat: 0 }] },
      b: { view: [11297108109, hub, '11', '950', { seat: null }] },
    })
  })

  it('marks an undo', async () => {
    useEngines([{ ...bones, isUndo: ({ column }) => column === 2 }])
    await addBones()
    expect((await readLobby('legalMoves(seat: 1) { undo }')).legalMoves).toEqual([{ undo: false }, { undo: true }])
  })

  it('is never asked about a seat that the lobby lacks', async () => {
    const [view, legalMoves] = [vi.fn(), vi.fn()]
    useEngines([{ ...bones, view, legalMoves }])
    await addBones()
    expect(await readLobby('view(seat: 2) legalMoves(seat: 2) { data }')).toEqual({ view: null, legalMoves: [] })
    expect(await codeOf('{ lobby(id: 1) { view(seat: -1) } }')).toBe('BAD_USER_INPUT')
    expect([view.mock.calls, legalMoves.mock.calls]).toEqual([[], []])
  })

  it('answers for a page of lobbies in three statements, none of them for a ledger', async () => {
    await addBones(...range(49).map(() => ({})))
    seen.statements = 0
    expect((await read(`{ lobbies { nodes { ${fields} } } }`)).lobbies.nodes).toHaveLength(50)
    expect(seen.statements).toBe(3)
  })
})
