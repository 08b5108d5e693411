import type { Plugin } from 'graphql-yoga'
import { refusal } from '../refusal.js'
import { limits } from './limits.js'

function tooLarge(bytes: number): Error {
  const error = refusal('BODY_TOO_LARGE', `The request's body has ${bytes} bytes. The limit is ${limits.bodyBytes}.`)
  error.extensions.http = { status: 413 }
  return error
}

/** A client that hangs up is no fault of ours, so it must not be logged as one. */
function cutShort(): never {
  throw refusal('BAD_REQUEST', "The request's body was cut short.")
}

async function readBody(request: Request): Promise<string> {
  const declared = Number(request.headers.get('content-length'))
  if (declared > limits.bodyBytes) throw tooLarge(declared)
  const chunks: Uint8Array[] = []
  let bytes = 0
  const reader = request.body?.getReader()
  const readChunk = () => reader?.read().catch(cutShort)
  // The excess is read and dropped: cancelling would close the socket before the client hears why.
  for (let next = await readChunk(); next && !next.done; next = await readChunk()) {
    bytes += next.value.length
    if (bytes <= limits.bodyBytes) chunks.push(next.value)
  }
  if (bytes > limits.bodyBytes) throw tooLarge(bytes)
  return Buffer.concat(chunks).toString()
}

/** Refuses a body over the limit without holding it, whether or not it declares its length. */
export function useBodyLimit(): Plugin {
  return {
    onRequestParse({ request: { method, url, headers }, requestParser, setRequestParser, fetchAPI }) {
      if (method !== 'POST' || !requestParser) return
      setRequestParser(async (request) =>
        requestParser(new fetchAPI.Request(url, { method, headers, body: await readBody(request) })),
      )
    },
  }
}
