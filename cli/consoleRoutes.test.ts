import { once } from 'node:events'
import { createServer } from 'node:http'
import { describe, expect, it, onTestFinished } from 'vitest'
import { consoleRoutes } from './consoleRoutes.js'

async function serve(folder) {
  const server = createServer(consoleRoutes(folder)['/']).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return (path, init) => fetch(`http://127.0.0.1:${server.address().port}${path}`, init)
}

describe('the console’s routes', () => {
  it('have the page checked at each visit, and its files kept for good', async () => {
    const get = await serve()
    const page = await get('/?from=mail')
    expect(page.headers.get('cache-control')).toBe('no-cache')
    expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; /)
    expect(page.headers.get('content-security-policy')).not.toMatch(/unsafe|\*|:/)
    expect((await get('/', { headers: { 'if-none-match': page.headers.get('etag') } })).status).toBe(304)

    const paths = (await page.text()).match(/console\/[^"]+/g)
    const files = await Promise.all(paths.map((path) => get(`/${path}`, { method: 'HEAD' })))
    expect(
      files.map(({ headers }) => [headers.get('content-type').split(';')[0], headers.get('cache-control')]),
    ).toEqual(
      ['image/svg+xml', 'text/css', 'text/javascript'].map((type) => [type, 'public, max-age=31536000, immutable']),
    )
  })

  it.each([
    ['br, gzip;q=0.5', 'gzip'],
    ['gzip;q=0', null],
    ['identity', null],
  ])('give the licences of what is bundled to a client that accepts %s', async (accepted, encoding) => {
    const response = await (await serve())('/console/LICENSES.txt', { headers: { 'accept-encoding': accepted } })
    expect(response.headers.get('content-encoding')).toBe(encoding)
    expect(await response.text()).toMatch(/== graphql-ws .*Permission is hereby.*== preact .*Permission is hereby/s)
  })

  it('refuse another file, and another method', async () => {
    const get = await serve()
    const responses = [
      await get('/console/..%2f..%2fpackage.json'),
      await get('/console/'),
      await get('/', { method: 'POST' }),
    ]
    expect(responses.map(({ status }) => status)).toEqual([404, 404, 405])
  })

  it('say how to build a console that is missing', async () => {
    const response = await (await serve('dist/no-console'))('/')
    expect([response.status, await response.text()]).toEqual([503, expect.stringContaining('npm run build')])
  })
})
