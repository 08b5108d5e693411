import { describe, expect, it } from 'vitest'
import { bones, switchedOffBy } from '../../engine/index.js'
import {
  addBones,
  addChain,
  addDivergence,
  addLobbies,
  addObservation,
  addSteps,
  bonesLobby,
  stateDigest,
  word,
} from './rows.js'
import { db, read, readLobby } from './serveApi.js'

const adapt = (gaps) => db.updateTable('chain').set({ adapter: 'tavern+2', gaps }).execute()

describe('a stuck lobby', () => {
  it('is reported only while it holds money in the state that the keeper saw', async () => {
    await addLobbies({}, { id: 2n, stateDigest: word('d2') }, { id: 3n, held: 0n }, { id: 4n })
    const report = { kind: 'REFUSED', reason: 'The cancel reverts.' }
    const rows = [1n, 2n, 3n].map((lobbyId) => ({
      lobbyId,
      stateDigest,
      since: new Date(1_700_000_000_900),
      ...report,
    }))
    await db.insertInto('stuckLobbies').values(rows).execute()
    const data = await read(`{
      stuck: lobbies(where: { stuck: true }) { totalCount nodes { id stuck { kind reason since } } }
      others: lobbies(where: { stuck: false }) { nodes { id stuck { kind } } }
      all: lobbies(where: { stuck: null }) { totalCount }
    }`)
    expect(data).toEqual({
      stuck: { totalCount: 1, nodes: [{ id: '1', stuck: { ...report, since: '1700000000' } }] },
      others: { nodes: ['2', '3', '4'].map((id) => ({ id, stuck: null })) },
      all: { totalCount: 4 },
    })
  })
})

describe('a cured divergence', () => {
  it('stays on record, and can be told from those that stand', async () => {
    await addDivergence(1n, 3n, 'STATE')
    await addDivergence(1n, 4n, 'STATE')
    const cure = { resolvedAt: new Date(1_700_000_000_000), resolvedBy: 'bones@1+2' }
    await db.updateTable('replayDivergences').set(cure).where('position', '=', 3n).execute()
    const list = async (where) =>
      (await read(`{ list: replayDivergences(where: ${where}) { nodes { position resolvedAt resolvedBy } } }`)).list
        .nodes
    const cured = { position: '3', resolvedAt: '1700000000', resolvedBy: 'bones@1+2' }
    const standing = { position: '4', resolvedAt: null, resolvedBy: null }
    expect(await list('{}')).toEqual([cured, standing])
    expect(await list('{ resolved: true }')).toEqual([cured])
    expect(await list('{ resolved: false }')).toEqual([standing])
  })
})

describe('a hub that we did not write', () => {
  it('has its adapter and gaps in the status, and no digest', async () => {
    await addChain()
    const query = '{ status { adapter digest gaps { name switchesOff } } }'
    expect((await read(query)).status).toEqual({ adapter: null, digest: word('dd'), gaps: [] })
    await adapt(['digest', 'feeShares'])
    expect((await read(query)).status).toEqual({
      adapter: 'tavern+2',
      digest: null,
      gaps: ['digest', 'feeShares'].map((name) => ({ name, switchesOff: switchedOffBy[name] })),
    })
  })

  const calledState = bonesLobby.gameState
  const unknown = { gameState: '0x', seatsToAct: null, view: null }
  it.each([
    ['about this state', { calledState }, { gameState: calledState, seatsToAct: [1], view: { die: 4 } }],
    ['pending', { calledState, pending: true }, unknown],
    ['about another state', { calledState, stateDigest: word('d2') }, unknown],
    ['without an answer', {}, unknown],
    ['never made', undefined, unknown],
  ])('that logs no state has that of a call which is %s', async (_case, observation, expected) => {
    await addBones()
    await adapt(['digest', 'gameState'])
    await db.updateTable('lobbies').set({ gameState: '0x' }).execute()
    if (observation) await addObservation(observation)
    const lobby = await readLobby('gameState seatsToAct view offering { id }')
    expect(lobby).toMatchObject({ ...expected, offering: { id: bones.descriptor.offerings[0].id } })
  })

  it('may have a lobby 0, in lookups, filters and cursors', async () => {
    await addLobbies({ id: 0n }, {})
    await addSteps(0n, ['START', 'ACTION'])
    await addDivergence(0n, 3n, 'STATE')
    await addDivergence(1n, 4n, 'STATE')
    const first = await read(`{
      lobby(id: 0) { id steps(first: 1) { pageInfo { endCursor } } }
      lobbies(first: 1) { nodes { id } pageInfo { endCursor } }
      replayDivergences(where: { lobbyId: 0 }) { nodes { lobbyId } }
    }`)
    expect(first).toMatchObject({
      lobby: { id: '0' },
      lobbies: { nodes: [{ id: '0' }] },
      replayDivergences: { nodes: [{ lobbyId: '0' }] },
    })
    const rest = await read(`{
      lobby(id: 0) { steps(after: "${first.lobby.steps.pageInfo.endCursor}") { nodes { step } } }
      lobbies(after: "${first.lobbies.pageInfo.endCursor}") { nodes { id } }
    }`)
    expect(rest).toEqual({ lobby: { steps: { nodes: [{ step: 2 }] } }, lobbies: { nodes: [{ id: '1' }] } })
  })
})
