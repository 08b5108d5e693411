import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect } from 'vitest'
import { createApi } from '../../api/createApi.js'
import { ownHub } from '../../chain/hubAccess.js'
import { log } from './chain.js'

/** The real API on a test database. `read` gives a query's data, and expects no error. */
export async function startApi(db, engines) {
  const server = createServer(createApi({ db, log, engines, media: new Map(), calls: ownHub.calls })).listen(
    0,
    '127.0.0.1',
  )
  await once(server, 'listening')
  return {
    async read(query) {
      const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ query }) }
      const { data, errors } = await (await fetch(`http://127.0.0.1:${server.address().port}/graphql`, init)).json()
      expect(errors).toBeUndefined()
      return data
    },
    stop: () => server.close().closeAllConnections(),
  }
}
