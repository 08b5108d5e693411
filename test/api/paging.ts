import { sql } from 'kysely'
import { describe, expect, it } from 'vitest'
import { addDivergence, addLobbies, addSteps, range } from './rows.js'
import { codeOf, db, read, readLobby, seen } from './serveApi.js'

describe('paging', () => {
  it.each([
    ['ID_ASC', [1, 2, 3, 4, 5, 6]],
    ['ID_DESC', [5, 4, 3, 2, 1]],
  ])('by %s repeats and misses nothing while lobbies are added', async (order, expected) => {
    await addLobbies(...range(5).map((i) => ({ id: BigInt(i + 1) })))
    const query = `query ($after: String) { lobbies(orderBy: ${order}, first: 2, after: $after) {
      edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }`
    const ids: number[] = []
    let after: string | null = null
    do {
      const { edges, pageInfo } = (await read(query, { after })).lobbies
      if (!after) await addLobbies({ id: 6n })
      const cursors = { startCursor: edges[0].cursor, endCursor: edges.at(-1).cursor }
      expect(pageInfo).toMatchObject({ hasPreviousPage: after !== null, ...cursors })
      for (const { node } of edges) ids.push(Number(node.id))
      after = pageInfo.hasNextPage ? pageInfo.endCursor : null
    } while (after)
    expect(ids).toEqual(expected)
  })

  it('gives 100 items by default, and none if asked for none', async () => {
    await addLobbies(...range(101).map((i) => ({ id: BigInt(i + 1) })))
    const data = await read(`{
      unset: lobbies { nodes { id } }
      nulled: lobbies(first: null, orderBy: null) { nodes { id } }
      none: lobbies(first: 0) { totalCount nodes { id } pageInfo { hasNextPage endCursor } }
    }`)
    expect(data.unset.nodes).toHaveLength(100)
    expect(data.nulled).toEqual(data.unset)
    expect(data.none).toEqual({ totalCount: 101, nodes: [], pageInfo: { hasNextPage: true, endCursor: null } })
  })

  it('pages between two divergences of one event', async () => {
    await addDivergence(1n, 10n, 'PHASE')
    await addDivergence(1n, 9n, 'STATE')
    await addDivergence(1n, 9n, 'PHASE')
    const { endCursor } = (await read('{ page: replayDivergences(first: 1) { pageInfo { endCursor } } }')).page.pageInfo
    expect(
      (await read(`{ page: replayDivergences(after: "${endCursor}") { nodes { position kind } } }`)).page.nodes,
    ).toEqual([
      { position: '9', kind: 'STATE' },
      { position: '10', kind: 'PHASE' },
    ])
  })

  it("pages each lobby's lists apart", async () => {
    await addLobbies({}, { id: 2n }, { id: 3n })
    await addSteps(1n, ['START', 'ACTION', 'ACTION'])
    await addSteps(3n, ['START'])
    const { lobbies } = await read(`{ lobbies(orderBy: ID_DESC) { nodes {
      steps(first: 2) { totalCount nodes { step } pageInfo { hasNextPage endCursor } } one: steps(first: 1) { nodes { step } }
    } } }`)
    expect(lobbies.nodes).toMatchObject([
      { steps: { totalCount: 1, nodes: [{ step: 1 }], pageInfo: { hasNextPage: false } } },
      { steps: { totalCount: 0, nodes: [] } },
      {
        steps: { totalCount: 3, nodes: [{ step: 1 }, { step: 2 }], pageInfo: { hasNextPage: true } },
        one: { nodes: [{ step: 1 }] },
      },
    ])
    const rest = await readLobby(`steps(after: "${lobbies.nodes[2].steps.pageInfo.endCursor}") { nodes { step } }`)
    expect(rest.steps.nodes).toEqual([{ step: 3 }])
  })

  it('refuses a cursor that is mangled, or from another list, order or lobby', async () => {
    await addLobbies({}, { id: 2n })
    await addSteps(1n, ['START'])
    const { lobbies, lobby } = await read(
      '{ lobbies { pageInfo { endCursor } } lobby(id: 1) { steps { pageInfo { endCursor } } } }',
    )
    const [ofLobbies, ofSteps] = [lobbies.pageInfo.endCursor, lobby.steps.pageInfo.endCursor]
    const overflowing = Buffer.from(`${Buffer.from(ofLobbies, 'base64url')}${'9'.repeat(19)}`).toString('base64url')
    for (const cursor of ['', '2', `${ofLobbies}!`, overflowing, ofSteps]) {
      expect(await codeOf(`{ lobbies(after: "${cursor}") { totalCount } }`)).toBe('BAD_CURSOR')
    }
    expect(await codeOf(`{ lobbies(orderBy: ID_DESC, after: "${ofLobbies}") { totalCount } }`)).toBe('BAD_CURSOR')
    expect(await codeOf(`{ lobby(id: 2) { steps(after: "${ofSteps}") { totalCount } } }`)).toBe('BAD_CURSOR')
    expect(await codeOf(`{ lobby(id: 1) { claims(after: "${ofSteps}") { totalCount } } }`)).toBe('BAD_CURSOR')
  })

  it('runs as many statements for 300 lobbies as for 2, and counts only when asked', async () => {
    const claimable = { phase: 'RESOLVED', mode: 'CLAIMABLE' } as const
    await addLobbies(...range(300).map((i) => ({ id: BigInt(i + 1), ...(i % 2 === 0 && claimable) })))
    await sql`insert into observations select id, false, state_digest from lobbies`.execute(db)
    async function cost(query: string): Promise<number> {
      seen.statements = 0
      await read(query)
      return seen.statements
    }
    const lists = 'participants contributions steps randomnessRequests claims refunds claimQuotes'.split(' ')
    const fields = `final problem game { rulesId } token { symbol } waits { kind } settlement { fee } replay { status }
      ${lists.map((list) => `${list}(first: 5) { totalCount nodes { __typename } pageInfo { hasNextPage } }`).join(' ')}`
    expect(await cost(`{ lobbies(first: 2) { nodes { ${fields} } } }`)).toBe(21)
    expect(await cost(`{ lobbies(first: 300) { nodes { ${fields} } } }`)).toBe(21)
    expect(await cost('{ lobbies { nodes { id } edges { cursor } pageInfo { hasNextPage } } }')).toBe(1)
  })
})
