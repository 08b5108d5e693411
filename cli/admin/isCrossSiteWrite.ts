import type { IncomingMessage } from 'node:http'

/**
 * A browser that has logged in sends the password along, whichever page makes the request. It also says where that page
 * is from: in `Sec-Fetch-Site` or, over plain HTTP, only in `Origin`. A request with neither comes from no browser.
 */
export function isCrossSiteWrite({ method, headers }: Pick<IncomingMessage, 'method' | 'headers'>): boolean {
  if (method === 'GET' || method === 'HEAD') return false
  const { 'sec-fetch-site': site, origin, host } = headers
  if (site !== undefined) return site !== 'same-origin'
  if (origin === undefined) return false
  return !URL.canParse(origin) || new URL(origin).host !== host?.toLowerCase()
}
