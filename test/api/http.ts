import { once } from 'node:events'
import { request } from 'node:http'
import { sql } from 'kysely'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { addLobbies } from './rows.js'
import { ask, db, post, read, seen, server, url } from './serveApi.js'

describe('HTTP', () => {
  it.each(['', '{', '{}', '[]'])('refuses the body %j', async (body) => {
    expect(await (await post(body)).json()).toMatchObject({ errors: [{ extensions: { code: 'BAD_REQUEST' } }] })
  })

  it('masks an internal error, even in development, and logs it once', async () => {
    vi.stubEnv('NODE_ENV', 'development')
    await addLobbies({}, { id: 2n })
    await sql`alter table waits rename to moved`.execute(db)
    const result = await ask('{ lobbies { nodes { waits { kind } } } }')
    await sql`alter table moved rename to waits`.execute(db)
    expect(result.errors[0]).toMatchObject({
      message: 'Unexpected error.',
      extensions: { code: 'INTERNAL_SERVER_ERROR' },
    })
    expect(JSON.stringify(result)).not.toContain('relation')
    expect(seen.logged).toMatchObject([{ err: { message: 'relation "waits" does not exist' } }])
  })

  it('reads a body that starts with a byte order mark', async () => {
    expect(await (await post('\uFEFF{"query": "{ __typename }"}')).json()).toEqual({ data: { __typename: 'Query' } })
  })

  it('answers a plain JSON POST just as Yoga answers any other', async () => {
    await addLobbies({})
    const bodies = [
      { query: 'query a($id: BigInt!) { lobby(id: $id) { id } }', variables: { id: 1 }, operationName: 'a' },
      { query: '{ __typename }', variables: null, operationName: null, extensions: { é: 1 } },
      { query: '{ __typename }', operationName: 'other' },
      { query: '{ __typename }', variables: [] },
      { query: '{ __typename }', stray: 1 },
      { query: '{ é' },
      { query: '{ nothing }' },
      { query: '{ lobbies(first: 1001) { totalCount } }' },
      { query: '{ lobbies(after: "é") { totalCount } }' },
      { query: '{ lobby(id: 1) { waits { kind } } }' },
    ]
    const accepts = ['*/*', 'application/json', 'application/graphql-response+json, application/json;q=0.9', 'text/csv']
    async function exchange(body, accept, type) {
      const response = await post(JSON.stringify(body), {
        accept,
        'content-type': type,
        origin: 'https://game.example',
      })
      const { date: _date, ...headers } = Object.fromEntries(response.headers)
      return { status: response.status, headers, text: await response.text() }
    }
    await sql`alter table waits rename to moved`.execute(db)
    onTestFinished(() => sql`alter table moved rename to waits`.execute(db))
    for (const [body, accept] of bodies.flatMap((body) => accepts.map((accept) => [body, accept]))) {
      // Only Yoga knows this older name for JSON.
      const yogas = await exchange(body, accept, 'application/graphql+json')
      expect(await exchange(body, accept, 'application/json')).toEqual(yogas)
    }
  })

  it('logs nothing when a client hangs up in the middle of its body', async () => {
    const headers = { 'content-type': 'application/json', 'content-length': 100 }
    const client = request(url, { method: 'POST', headers }).on('error', () => {})
    client.write('{"query"')
    const [, response] = await once(server, 'request')
    client.destroy()
    await once(response, 'close')
    expect(await read('{ __typename }')).toEqual({ __typename: 'Query' })
    expect(seen.logged).toEqual([])
  })

  it('answers GET from any origin, without credentials', async () => {
    const response = await fetch(`${url}?query={__typename}`, { headers: { origin: 'https://game.example' } })
    expect(await response.json()).toEqual({ data: { __typename: 'Query' } })
    expect(response.headers.get('access-control-allow-origin')).toBe('https://game.example')
    expect(response.headers.has('access-control-allow-credentials')).toBe(false)
  })

  it('serves a GraphiQL that links to no other host, with the sample query', async () => {
    const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text()
    expect(page.includes('orderBy: ID_DESC')).toBe(true)
    expect(page.match(/<(script|link)[^>]{0,200}(src|href)="(https?:)?\/\/.{0,80}/g)).toBeNull()
  })
})
