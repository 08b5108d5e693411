import type { IncomingMessage } from 'node:http'
import { isIP } from 'node:net'
import { VisitorRefusal } from '../../../devnet/visitors/visitorRefusal.js'
import { isCrossSiteWrite } from '../../admin/isCrossSiteWrite.js'
import { type Route, sendJson } from '../../startServer.js'

/** By HTTP method. `POST` is given the parsed body. */
export type Handlers = { GET?(): object; POST(body: unknown): Promise<object> }

export const MAX_BODY_BYTES = 128 * 1024

/** Any other name may be a stranger's, pointed at this machine so that their page counts as one of ours. */
function isOwnHost(header: string | undefined, host: string): boolean {
  if (!header || !URL.canParse(`http://${header}`)) return false
  const name = new URL(`http://${header}`).hostname.replace(/^\[|\]$/g, '')
  return isIP(name) !== 0 || name === 'localhost' || name === host.toLowerCase()
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = []
  let size = 0
  // Destroying the request would lose the answer.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length
    if (size > MAX_BODY_BYTES) throw new VisitorRefusal(413, `The body is over the limit of ${MAX_BODY_BYTES} bytes.`)
    chunks.push(chunk)
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)))
  } catch {
    throw new VisitorRefusal(400, 'The body is not JSON.')
  }
}

/** A JSON route for this server's own pages, and for programs. `host` is the `HOST` setting. */
export function guardRoute(host: string, handlers: Handlers): Route {
  const methods = Object.keys(handlers).join(', ')

  async function answer(request: IncomingMessage): Promise<object> {
    if (!isOwnHost(request.headers.host, host))
      throw new VisitorRefusal(403, 'The Host header is not this machine. Use localhost, or its IP address.')
    if (isCrossSiteWrite(request)) throw new VisitorRefusal(403, 'A page of another origin may not use this route.')
    if (request.method === 'POST') return handlers.POST(await readJson(request))
    if (request.method === 'GET' && handlers.GET) return handlers.GET()
    throw new VisitorRefusal(405, `This route takes only ${methods}.`)
  }

  return async (request, response) => {
    try {
      sendJson(response, 200, await answer(request))
    } catch (error) {
      if (!(error instanceof VisitorRefusal)) throw error
      if (error.status === 405) response.setHeader('allow', methods)
      if (error.status === 429) response.setHeader('retry-after', '1')
      if (error.status === 413) response.setHeader('connection', 'close')
      request.resume()
      sendJson(response, error.status, { error: error.message })
    }
  }
}
