import { createHash, timingSafeEqual } from 'node:crypto'

/** Equal lengths, so that a comparison does not tell the token's. */
const digest = (text: string): Buffer => createHash('sha256').update(text).digest()

function tokenIn(header: string): string | undefined {
  const [, scheme = '', credentials = ''] = /^(\w+) +(.*)$/.exec(header) ?? []
  if (scheme.toLowerCase() === 'bearer') return credentials
  if (scheme.toLowerCase() !== 'basic') return undefined
  return /^[^:]*:(.*)$/s.exec(Buffer.from(credentials, 'base64').toString())?.[1]?.trim()
}

/** Whether an `Authorization` header has the token: as a bearer's, or as the password of any user name. */
export function isAuthorised(header: string | undefined, token: string): boolean {
  const given = tokenIn(header ?? '')
  return given !== undefined && timingSafeEqual(digest(given), digest(token))
}
