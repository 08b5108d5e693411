import { createHash } from 'node:crypto'
import type { RequestListener, ServerResponse } from 'node:http'
import { unescape as decodePath } from 'node:querystring'
import type { PublishedImage } from './publishMedia.js'

const METHODS = 'GET, HEAD, OPTIONS'

const always = {
  'x-content-type-options': 'nosniff',
  'content-security-policy': "default-src 'none'",
  'cross-origin-resource-policy': 'cross-origin',
  'access-control-allow-origin': '*',
  'access-control-allow-methods': METHODS,
  'access-control-allow-headers': '*',
  'access-control-expose-headers': 'etag',
  // A URL outlives its picture, so a cache must ask each time. The answer is nearly always a 304.
  'cache-control': 'no-cache',
}

function refuse(response: ServerResponse, status: number, error: string): void {
  response.writeHead(status, { ...always, allow: METHODS, 'content-type': 'application/json' })
  response.end(`${JSON.stringify({ error })}\n`)
}

/** The handler for `/media/`. It serves the bytes that were checked, from memory: no request reaches the disk. */
export function createMediaRoute(images: readonly PublishedImage[]): RequestListener {
  const byPath = new Map(
    images.map((image) => {
      const etag = `"${createHash('sha256').update(image.bytes).digest('base64url')}"`
      return [decodePath(image.url), { ...image, etag }]
    }),
  )

  return ({ method, url = '', headers }, response) => {
    if (method === 'OPTIONS') return response.writeHead(204, always).end()
    if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405, 'Media can only be read.')
    const image = byPath.get(decodePath(url.split('?')[0] ?? ''))
    if (!image) return refuse(response, 404, 'No such image. The `catalogue` in GraphQL has the URL of each.')
    const { etag, type, bytes } = image
    const cached = headers['if-none-match']
    if (cached === '*' || cached?.includes(etag)) return response.writeHead(304, { ...always, etag }).end()
    return response.writeHead(200, { ...always, etag, 'content-type': type, 'content-length': bytes.length }).end(bytes)
  }
}
