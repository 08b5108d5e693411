import type { IncomingMessage, ServerResponse } from 'node:http'

/** Chromium remembers a preflight for no longer. */
const PREFLIGHT_SECONDS = 7200

/** Sets the headers that let the page behind a request read its answer. Credentials are never allowed. */
export function allowOrigin({ method, headers }: IncomingMessage, response: ServerResponse): void {
  if (headers.origin === undefined) return
  const asked = headers['access-control-request-headers']
  response.setHeader('access-control-allow-origin', headers.origin)
  response.setHeader('access-control-allow-methods', 'GET, POST')
  response.setHeader('access-control-expose-headers', 'Retry-After')
  response.setHeader('vary', asked ? 'Origin, Access-Control-Request-Headers' : 'Origin')
  if (asked) response.setHeader('access-control-allow-headers', asked)
  if (method === 'OPTIONS') response.setHeader('access-control-max-age', PREFLIGHT_SECONDS)
}
