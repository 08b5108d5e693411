import type { IncomingMessage } from 'node:http'
import { GraphQLError } from 'graphql'
import { limits } from '../limits/limits.js'
import { httpRefusal } from '../refusal.js'

const tooLarge = (): GraphQLError =>
  httpRefusal('BODY_TOO_LARGE', `The request's body has more than ${limits.bodyBytes} bytes, which is the limit.`, 413)

const tooSlow = (): GraphQLError =>
  new GraphQLError(`The request's body took more than ${limits.transferMs / 1000} s to arrive.`, {
    extensions: { code: 'BODY_TOO_SLOW', http: { status: 408, headers: { connection: 'close' } } },
  })

/**
 * A request's body, or a refusal as soon as it is known to be too large or too slow. `onEnd` is called once the client
 * sends no more of it, which for a refused body is later.
 */
export function readBody(request: IncomingMessage, onEnd: () => void): Promise<string | GraphQLError> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = []
    let bytes = 0
    let isRefused = false
    function refuse(error: GraphQLError): void {
      isRefused = true
      chunks.length = 0
      resolve(error)
    }
    function end(): void {
      clearTimeout(timer)
      onEnd()
    }
    const timer = setTimeout(() => {
      if (isRefused) request.destroy()
      else refuse(tooSlow())
      end()
    }, limits.transferMs).unref()

    if (Number(request.headers['content-length']) > limits.bodyBytes) refuse(tooLarge())
    // The excess is read and dropped: to close the socket now could keep the client from hearing why.
    request.on('data', (chunk: Buffer) => {
      if (isRefused) return
      chunks.push(chunk)
      bytes += chunk.length
      if (bytes > limits.bodyBytes) refuse(tooLarge())
    })
    request.on('end', () => {
      end()
      resolve(
        Buffer.concat(chunks)
          .toString()
          .replace(/^\uFEFF/, ''),
      )
    })
    // A client that hangs up is no fault of ours, so it must not be logged as one.
    request.on('error', () => {
      end()
      resolve(httpRefusal('BAD_REQUEST', "The request's body was cut short.", 400))
    })
  })
}
