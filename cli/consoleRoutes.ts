import { createHash } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { packageFile } from '../db/packageFile.js'
import { type Route, sendJson } from './startServer.js'

type File = { bytes: Buffer; gzipped: Buffer; headers: Record<string, string> & { etag: string } }

const types: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
}

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses to turn any string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ')

async function loadFile(folder: string, name: string): Promise<[string, File]> {
  const bytes = await readFile(join(folder, name))
  const isHashed = /-[A-Z0-9]{8}\.\w+$/.test(name)
  const headers = {
    'content-type': types[extname(name)] ?? 'application/octet-stream',
    'cache-control': isHashed ? 'public, max-age=31536000, immutable' : 'no-cache',
    // Weak, as both encodings share it.
    etag: `W/"${createHash('sha256').update(bytes).digest('base64url')}"`,
    vary: 'accept-encoding',
    'content-security-policy': policy,
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
  }
  return [name === 'index.html' ? '/' : `/console/${name}`, { bytes, gzipped: await promisify(gzip)(bytes), headers }]
}

async function loadFiles(folder: string): Promise<Map<string, File>> {
  return new Map(await Promise.all((await readdir(folder)).map((name) => loadFile(folder, name))))
}

/** The console's page and files. They are read once, at the first request: no request's path reaches the disk. */
export function consoleRoutes(folder: string = packageFile('dist/console')): Record<string, Route> {
  let loading: Promise<Map<string, File>> | undefined

  const route: Route = async ({ method, url = '', headers }, response) => {
    if (method !== 'GET' && method !== 'HEAD') {
      response.setHeader('allow', 'GET, HEAD')
      return sendJson(response, 405, { error: 'The console can only be read. The API is at /graphql.' })
    }
    loading ??= loadFiles(folder)
    const files = await loading.catch(() => undefined)
    if (!files?.has('/')) {
      loading = undefined
      return sendJson(response, 503, { error: 'The console is not built. Run `npm run build`.' })
    }
    const file = files.get(url.split('?')[0] ?? '')
    if (!file) return sendJson(response, 404, { error: 'The console has no such file. Reload its page, at /.' })
    if (headers['if-none-match']?.includes(file.headers.etag)) return response.writeHead(304, file.headers).end()
    const takesGzip = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i.test(String(headers['accept-encoding']))
    if (takesGzip) response.setHeader('content-encoding', 'gzip')
    const body = takesGzip ? file.gzipped : file.bytes
    return response.writeHead(200, { ...file.headers, 'content-length': body.length }).end(body)
  }
  return { '/': route, '/console/*': route }
}
