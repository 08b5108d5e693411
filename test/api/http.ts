import { once } from 'node:events'
import { request } from 'node:http'
import { sql } from 'kysely'
import { describe, expect, it, vi } from 'vitest'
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
