import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { retryAfterMs } from '../../chain/httpEndpoint.js'

export type Failure = { problem: string; retryAfterMs: number }

/**
 * Sends one request, and says why it failed, if it did. The reason has neither an error's words nor the receiver's, as
 * both may repeat the URL. `fetch` is not used, because it refuses a URL with a password, and prints it.
 */
export async function postMessage(url: string, body: string, timeoutMs: number): Promise<Failure | undefined> {
  const transport = url.startsWith('https:') ? https : http
  const headers = { 'content-type': 'application/json', 'user-agent': 'potkeeper' }
  const signal = AbortSignal.timeout(timeoutMs)
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      transport.request(url, { method: 'POST', headers, signal, agent: false }, resolve).on('error', reject).end(body)
    })
    // The status says it all, so a body that never ends costs nothing.
    response.destroy()
    const { statusCode = 0 } = response
    if (statusCode >= 200 && statusCode < 300) return undefined
    const hint = statusCode >= 300 && statusCode < 400 ? ', and no redirect is followed' : ''
    return {
      problem: `answered HTTP ${statusCode}${hint}`,
      retryAfterMs: retryAfterMs(response.headers['retry-after']),
    }
  } catch (error) {
    const { code = 'no error code' } = error as NodeJS.ErrnoException
    const problem = signal.aborted ? `did not answer within ${timeoutMs} ms` : `cannot be reached (${code})`
    return { problem, retryAfterMs: 0 }
  }
}
