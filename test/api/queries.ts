import { readFileSync } from 'node:fs'
import { getAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { sampleQuery } from '../../api/sampleQuery.js'
import { packageFile } from '../../db/packageFile.js'
import { addKeeper } from '../support/keeperRows.js'
import {
  addChain,
  addDivergence,
  addEntry,
  addLobbies,
  addResolvedLobby,
  alice,
  bob,
  diff,
  game,
  hub,
  origin,
  otherGame,
  stake,
  token,
  word,
} from './rows.js'
import { db, read } from './serveApi.js'

describe('queries', () => {
  it('answers the core query', async () => {
    await addResolvedLobby()
    const data = await read(`query {
      status { chainId hub headBlock indexedBlock eventCount }
      lobby(id: "1") {
        id phase step pot config gameState opener
        game { address }
        token { address symbol decimals }
        participants { nodes { address totalStake refunded } }
        contributions { nodes { contributionId participant amount positionId cumulativePot } }
        steps { nodes { step actor data transactionHash } }
        waits { kind actor subject dueAt forfeitAt }
        settlement { mode fee distributable remaining winner deferred }
        replay { status }
      }
      lobbies(where: { phase: RESOLVED, game: "${game}", participant: "${alice}" }, first: 20) { totalCount nodes { id } }
      replayDivergences(where: { lobbyId: "1" }) { totalCount nodes { lobbyId step kind diff } }
    }`)
    const [pot, distributable] = [String(stake), String(stake - 4n)]
    expect(data).toEqual({
      status: { chainId: 11297108109, hub, headBlock: '9', indexedBlock: '9', eventCount: '10' },
      lobby: {
        ...{ id: '1', phase: 'RESOLVED', step: 1, pot, config: '0x01', gameState: '0x02', opener: alice },
        game: { address: game },
        token: { address: token, symbol: 'POT', decimals: 18 },
        participants: { nodes: [{ address: alice, totalStake: pot, refunded: false }] },
        contributions: {
          nodes: [{ contributionId: 0, participant: alice, amount: pot, positionId: word('00'), cumulativePot: pot }],
        },
        steps: { nodes: [{ step: 1, actor: alice, data: '0x', transactionHash: origin.transactionHash }] },
        waits: [],
        settlement: { mode: 'IMMEDIATE', fee: '4', distributable, remaining: '0', winner: alice, deferred: false },
        replay: { status: 'PENDING' },
      },
      lobbies: { totalCount: 1, nodes: [{ id: '1' }] },
      replayDivergences: { totalCount: 1, nodes: [{ lobbyId: '1', step: 1, kind: 'STATE', diff }] },
    })
  })

  it('answers the sample query and every example in the manual', async () => {
    await addResolvedLobby()
    await addKeeper(db)
    expect((await read(sampleQuery)).lobbies.nodes).toMatchObject([{ id: '1', settlement: { winner: alice } }])
    const examples = [...readFileSync(packageFile('docs/graphql.md'), 'utf8').matchAll(/```graphql\r?\n(.*?)```/gs)]
    expect(examples.length).toBeGreaterThan(0)
    for (const [, example] of examples) expect(Object.values(await read(example ?? ''))).not.toContain(null)
  })

  it('has no status before it follows a hub, and is ready once caught up', async () => {
    const query = '{ status { ready finalizedBlock headTimestamp digest } }'
    expect(await read(query)).toEqual({ status: null })
    await db.insertInto('chain').values({ chainId: 1n, hub }).execute()
    expect((await read(query)).status).toEqual({
      ready: false,
      finalizedBlock: null,
      headTimestamp: null,
      digest: null,
    })
    await db.deleteFrom('chain').execute()
    await addChain()
    expect((await read(query)).status).toEqual({
      ready: true,
      finalizedBlock: '5',
      headTimestamp: '900',
      digest: word('dd'),
    })
  })

  it.each(['2', '0', '-1', String(2n ** 63n), String(2n ** 256n)])('finds nothing for the id %s', async (id) => {
    await addResolvedLobby()
    const query =
      'query ($id: BigInt!) { lobby(id: $id) { id } replayDivergences(where: { lobbyId: $id }) { totalCount } }'
    expect(await read(query, { id })).toEqual({ lobby: null, replayDivergences: { totalCount: 0 } })
  })

  it('filters lobbies by each condition, in any letter case', async () => {
    await addLobbies({}, { id: 2n, game: otherGame, phase: 'CANCELLED' }, { id: 3n, token: hub, opener: bob })
    await addEntry(2n, bob)
    const ids = async (where: object) =>
      (await read('query ($where: LobbyFilter) { lobbies(where: $where) { nodes { id } } }', { where })).lobbies.nodes
    expect(await ids({ phase: 'CANCELLED' })).toEqual([{ id: '2' }])
    expect(await ids({ game: getAddress(otherGame) })).toEqual([{ id: '2' }])
    expect(await ids({ token: hub.toUpperCase() })).toEqual([{ id: '3' }])
    expect(await ids({ opener: ` ${bob} ` })).toEqual([{ id: '3' }])
    expect(await ids({ participant: bob.toUpperCase() })).toEqual([{ id: '2' }])
    expect(await ids({ participant: bob, game })).toEqual([])
    expect(await ids({ phase: null, game: null })).toHaveLength(3)
  })

  it('filters divergences, and returns their JSON untouched', async () => {
    await addLobbies({}, { id: 2n, game: otherGame })
    await addDivergence(1n, 3n, 'PHASE')
    await addDivergence(2n, 4n, 'STATE')
    const data = await read(`{
      byKind: replayDivergences(where: { kind: PHASE }) { nodes { lobbyId } }
      byGame: replayDivergences(where: { game: "${otherGame}" }) {
        nodes { position seq blockNumber event transactionHash engineBuild engineValue chainValue }
      }
    }`)
    expect(data.byKind.nodes).toEqual([{ lobbyId: '1' }])
    expect(data.byGame.nodes).toEqual([
      {
        ...{ position: '4', seq: '3', blockNumber: '5', event: 'ActionCommitted', transactionHash: word('7a') },
        ...{ engineBuild: null, engineValue: { top_row: 1 }, chainValue: null },
      },
    ])
  })

  it('lists each game once, in order of first listing, as its last listing has it', async () => {
    const listings = [
      { position: 1n, kind: 'GAME', address: otherGame, allowed: true },
      { position: 2n, kind: 'GAME', address: game, allowed: true },
      { position: 3n, kind: 'GAME', address: otherGame, allowed: false },
      { position: 4n, kind: 'TOKEN', address: otherGame, allowed: true },
    ] as const
    await db.insertInto('listings').values(listings).execute()
    const rules = { rulesId: 'bones', rulesVersion: 1, hasLiveness: true }
    await db
      .insertInto('games')
      .values({ address: game, position: 2n, ...rules })
      .execute()
    const { games, tokens } = await read(`{
      games { totalCount nodes { address allowed rulesId rulesVersion hasLiveness } }
      tokens { nodes { address allowed symbol } }
    }`)
    expect(games.totalCount).toBe(2)
    expect(games.nodes).toEqual([
      { address: otherGame, allowed: false, rulesId: null, rulesVersion: null, hasLiveness: null },
      { address: game, allowed: true, ...rules },
    ])
    expect(tokens.nodes).toEqual([{ address: otherGame, allowed: true, symbol: null }])
  })
})
