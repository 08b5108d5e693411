import type { IncomingMessage, ServerResponse } from 'node:http'
import type { GraphQLError } from 'graphql'
import type { Service } from '../createService.js'
import { limits } from '../limits/limits.js'
import { originNotAllowed } from '../refusal.js'
import { allowOrigin } from './allowOrigin.js'
import { jsonWantedBy, plainParams } from './plainRequest.js'
import { readBody } from './readBody.js'
import { sendResult } from './sendResult.js'

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>

/** Takes a request that has passed the guard, with its body if it is a POST. */
export type Fallback = (request: IncomingMessage, response: ServerResponse, body: string) => unknown

/** A stream that is only quiet has nothing unsent, and stays. */
function dropIfUnread(this: ServerResponse): void {
  if (this.writableLength > 0) this.destroy()
}

/**
 * Holds every HTTP request to the limits on its client and its body, and answers a query in a plain JSON POST. That is
 * nearly all of them, and Yoga's request and response objects cost more than such a query does.
 */
export function createHandler(service: Service, fallback: Fallback): Handler {
  const { guard } = service

  /** The body of a request that may go ahead. */
  function admit(request: IncomingMessage): string | GraphQLError | Promise<string | GraphQLError> {
    const client = guard.clientOf(request)
    const refused = guard.admit(client)
    if (refused || request.method !== 'POST') return refused ?? ''
    const counted = guard.receiveBody(client)
    return typeof counted === 'function' ? readBody(request, counted) : counted
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const type = jsonWantedBy(request)
    if (!guard.allowsOrigin(request.headers.origin, request.headers.host)) {
      return sendResult(response, { errors: [originNotAllowed()] }, type)
    }
    allowOrigin(request, response)
    // It is not counted, as a browser would hide its refusal from the page.
    if (request.method === 'OPTIONS') return response.writeHead(204, { 'content-length': 0 }).end()
    const body = await admit(request)
    if (typeof body !== 'string') return sendResult(response, { errors: [body] }, type)

    response.setTimeout(limits.transferMs, dropIfUnread)
    const params = type && plainParams(request, body)
    const operation = params && service.prepare(params)
    if (operation && 'errors' in operation) return sendResult(response, operation, type)
    if (operation?.node.operation !== 'query') return fallback(request, response, body)
    return sendResult(response, await service.execute(operation, guard.clientOf(request)), type)
  }

  return async (request, response) => {
    try {
      await answer(request, response)
    } catch (error) {
      const errors = [service.mask(error)]
      if (response.headersSent) response.destroy()
      else sendResult(response, { errors })
    }
  }
}
