import { buildClientSchema, getIntrospectionQuery } from 'graphql'
import { describe, expect, it, onTestFinished } from 'vitest'
import { fieldWeights } from '../../api/limits/fieldWeights.js'
import { limits } from '../../api/limits/limits.js'
import { addLobbies, addObservation, range } from './rows.js'
import { ask, codeOf, post, read, seen, url, useOptions } from './serveApi.js'

describe('limits', () => {
  const doubling = range(40).map((i) => `fragment f${i} on Query { ...f${i + 1} ...f${i + 1} }`)
  const nested = (first: string) => `lobbies(first: 1000) { nodes { steps(first: ${first}) { nodes { step } } } }`
  const views = (count) => range(count).map((i) => `v${i}: view`)
  const manual = 'media { manual { chapters { title } } }'
  const contracts = (fields) => `contracts(first: 500) { nodes { ${fields} } }`

  const aliased = (count, field) => range(count).map((i) => `a${i}: ${field}`)
  const account = `"0x${'a1'.repeat(20)}"`
  const viewers = (count) => aliased(count, `viewer(address: ${account}) { canJoin isTurn }`)
  const standings = (fields) => `leaderboard(token: ${account}, first: 1000) { nodes { player { ${fields} } } }`

  it.each([
    ['too large a page', 'BAD_PAGE_SIZE', '{ lobbies(first: 1001) { totalCount } }'],
    ['a negative page', 'BAD_PAGE_SIZE', '{ lobby(id: 1) { steps(first: -1) { totalCount } } }'],
    ['too many nodes', 'TOO_MANY_NODES', `{ ${nested('500')} }`],
    ['too many nodes by a variable', 'TOO_MANY_NODES', `query ($n: Int) { ${nested('$n')} }`],
    ['too many nodes by aliases', 'TOO_MANY_NODES', `{ a: ${nested('300')} ... { b: ${nested('300')} } }`],
    ['too many engine calls', 'TOO_MANY_NODES', `{ lobbies(first: 1000) { nodes { ${views(20)} } } }`],
    [
      'a manual for each lobby',
      'TOO_MANY_NODES',
      `{ lobbies(first: 500) { nodes { game { engine { ${manual} } } } } }`,
    ],
    [
      'engines of contracts of engines',
      'TOO_MANY_NODES',
      `{ catalogue { ${contracts(`engine { ${contracts('address')} }`)} } }`,
    ],
    ['too many viewers', 'TOO_MANY_NODES', `{ lobbies(first: 1000) { nodes { ${viewers(10)} } } }`],
    [
      'too much time travel',
      'TOO_MANY_NODES',
      `query ($n: Int) { ${aliased(101, 'lobby(id: 1, atStep: $n) { id }')} }`,
    ],
    ['too many leaderboards', 'TOO_MANY_NODES', `{ ${aliased(51, `leaderboard(token: ${account}) { totalCount }`)} }`],
    ['too many lobbies of players', 'TOO_MANY_NODES', `{ ${standings('lobbies(first: 500) { nodes { id } }')} }`],
    [
      'what each player can join',
      'TOO_MANY_NODES',
      `{ ${standings(`lobbies(where: { joinableBy: ${account} }) { totalCount }`)} }`,
    ],
    [
      'too costly a subscription',
      'TOO_MANY_NODES',
      'subscription { lobbies(first: 1000) { lobbies { nodes { steps { nodes { step } } } } } }',
    ],
    [
      'too many aliases',
      'TOO_MANY_ALIASES',
      `{ a: status { ...f } b: status { ...f } } fragment f on Status { ${aliased(500, 'hub')} }`,
    ],
    ['too many tokens', 'QUERY_TOO_LARGE', `{ ${'__typename '.repeat(3000)} }`],
    [
      'fragments that double',
      'QUERY_TOO_LARGE',
      `{ ...f0 } ${doubling.join(' ')} fragment f40 on Query { __typename }`,
    ],
    [
      'too deep a query',
      'QUERY_TOO_DEEP',
      `{ __type(name: "Int") { ${'ofType {'.repeat(19)} name ${'}'.repeat(19)} } }`,
    ],
    ['a malformed address', 'BAD_USER_INPUT', '{ lobbies(where: { game: "0x12" }) { totalCount } }'],
    ['a malformed variable', 'BAD_USER_INPUT', 'query ($bad: BigInt!) { lobby(id: $bad) { id } }'],
    ['a missing variable', 'BAD_USER_INPUT', 'query ($id: BigInt!) { lobby(id: $id) { id } }'],
    ['a malformed query', 'GRAPHQL_PARSE_FAILED', '{ "lobbies'],
    ['an unknown field', 'GRAPHQL_VALIDATION_FAILED', '{ players }'],
    ['a mutation', 'GRAPHQL_VALIDATION_FAILED', 'mutation { open }'],
    ['two operations', 'OPERATION_RESOLUTION_FAILURE', 'query a { __typename } query b { __typename }'],
  ])('refuse %s as %s, before reading anything', async (_case, code, query) => {
    seen.statements = 0
    expect(await codeOf(query, { n: 500, bad: '1.5' })).toBe(code)
    expect(seen).toEqual({ statements: 0, logged: [] })
  })

  it('allow a query at the node limit, and the introspection query', async () => {
    expect(await read(`{ ${nested('499')} games(first: 1000) { totalCount } }`)).toMatchObject({
      lobbies: { nodes: [] },
    })
    expect(buildClientSchema(await read(getIntrospectionQuery())).getType('Lobby')).toBeDefined()
  })

  it('allow as many aliases as a query has room for, and as many lobbies of today', async () => {
    expect(Object.keys(await read(`{ ${aliased(999, '__typename')} }`))).toHaveLength(999)
    expect(
      Object.keys(await read(`query ($n: Int) { ${aliased(101, 'lobby(id: 1, atStep: $n) { id }')} }`)),
    ).toHaveLength(101)
  })

  it('allow every manual of every contract in the catalogue', async () => {
    const { catalogue } = await read(`{ catalogue { contracts { nodes { engine { ${manual} } } } } }`)
    expect(catalogue.length).toBeGreaterThan(4)
  })

  it('weigh only fields that the schema has', async () => {
    const schema = buildClientSchema(await read(getIntrospectionQuery()))
    const fields = [...fieldWeights(1).keys()].map((name) => name.split('.'))
    expect(fields.filter(([type, field]) => !schema.getType(type)?.getFields()[field])).toEqual([])
  })

  it('allow every field of an engine for a full page of lobbies', async () => {
    const fields = 'decodedConfig offering { id } entryStake decodedState seats seatsToAct outcome { reason }'
    const query = `{ lobbies(first: 1000) { nodes { ${fields} legalMoves { data } ${views(11)} } } }`
    expect(await read(query)).toEqual({ lobbies: { nodes: [] } })
  })

  const standard = { ...limits }
  function lower(name, value) {
    onTestFinished(() => void Object.assign(limits, standard))
    limits[name] = value
  }
  const tooLarge = (part) => ({
    errors: [{ message: expect.stringContaining(part), extensions: { code: 'RESPONSE_TOO_LARGE' } }],
  })

  it('refuse a response that aliases have made too large, by POST and by GET', async () => {
    await addLobbies({ config: `0x${'00'.repeat(500_000)}` })
    const query = `{ lobby(id: 1) { ${aliased(600, 'config')} } }`
    expect(await ask(query)).toEqual(tooLarge('500000000 bytes'))
    expect(await (await fetch(`${url}?${new URLSearchParams({ query })}`)).json()).toEqual(tooLarge('500000000 bytes'))
    expect(seen.logged).toEqual([])
  })

  it('hold a response to the byte, with its errors and its escapes', async () => {
    await addLobbies({})
    await addObservation({ lobbyId: 1n, problem: 'Ça "casse" \u0001' })
    for (const fields of [
      'id step waits { kind } steps { nodes { step } }',
      'problem',
      'steps(after: "x") { totalCount }',
    ]) {
      const one = `{ lobby(id: 1) { ${fields} } }`
      const text = await (await post(JSON.stringify({ query: one }))).text()
      lower('responseBytes', Buffer.byteLength(text))
      expect(await ask(one)).toEqual(JSON.parse(text))
      limits.responseBytes--
      expect(await ask(one)).toEqual(tooLarge('bytes'))
      limits.responseBytes = 1_000_000
    }
  })

  it.each([0, 1000])(
    'stop reading lists once they have too many fields, compiled after %i runs',
    async (compileAfter) => {
      useOptions({ compileAfter })
      await addLobbies({}, { id: 2n }, { id: 3n })
      const query = `{ lobbies { nodes { id ...f steps { nodes { step } } } } } fragment f on Lobby { token { a: address b: address } }`
      lower('responseFields', 3 * 6)
      expect((await read(query)).lobbies.nodes).toHaveLength(3)
      const { statements } = seen
      limits.responseFields--
      expect(await ask(query)).toEqual(tooLarge('17 fields'))
      expect(seen.statements - statements).toBe(statements - 1)
    },
  )

  it('refuse too large a body, whether or not it declares its length', async () => {
    const body = (bytes: number) => '{"query": "{ __typename }"}'.padEnd(bytes)
    for (const send of [post, (text: string) => post(new Blob([text]).stream())]) {
      expect(await (await send(body(100_000))).json()).toEqual({ data: { __typename: 'Query' } })
      for (const bytes of [100_001, 3_000_000]) {
        const response = await send(body(bytes))
        expect(response.status).toBe(413)
        expect(await response.json()).toMatchObject({ errors: [{ extensions: { code: 'BODY_TOO_LARGE' } }] })
      }
    }
  })
})
