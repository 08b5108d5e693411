import type { IncomingMessage, ServerResponse } from 'node:http'
import { GraphQLError } from 'graphql'
import type { Plugin } from 'graphql-yoga'
import type { Service } from '../createService.js'
import { formatError, httpRefusal } from '../refusal.js'
import type { Request as LiveRequest, Subscribe } from './createSubscribe.js'
import type { LiveLimits } from './liveLimits.js'

export type EventStreams = { plugin: Plugin; close(): void }

type Asked = Omit<LiveRequest, 'transport' | 'admit'> | { errors: readonly GraphQLError[] }
type NodeContext = { req: IncomingMessage; res: ServerResponse }

const STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-cache, no-transform',
  // nginx would otherwise hold events back until it has a buffer's worth.
  'x-accel-buffering': 'no',
}
/** An EventSource drops an event that has no data line. */
const COMPLETE = 'event: complete\ndata:\n\n'

/** The graphql-sse protocol, with a connection for each subscription. Yoga only reads the request. */
export function createEventStreams(service: Service, subscribe: Subscribe, limits: LiveLimits): EventStreams {
  const asked = new WeakMap<Request, Asked>()
  const open = new Set<() => void>()
  let isClosed = false

  function stream({ req, res }: NodeContext, request: Asked): void {
    // An EventSource cannot read the body of a refused request, so refusals are events too.
    function end(errors: readonly GraphQLError[]): void {
      const result = JSON.stringify({ errors: errors.map(formatError) })
      res.end(errors.length > 0 ? `event: next\ndata: ${result}\n\n${COMPLETE}` : COMPLETE)
    }
    if ('errors' in request) {
      end(request.errors)
      return
    }

    const unsubscribe = subscribe(
      { ...request, transport: 'sse', admit: () => service.guard.subscribe(service.guard.clientOf(req)) },
      {
        end: (error) => end(error ? [error] : []),
        send: ({ json, resume }) =>
          new Promise((taken) => {
            const timer = setTimeout(() => res.destroy(), limits.sendMs)
            const done = (): void => {
              clearTimeout(timer)
              res.off('close', done)
              taken()
            }
            res.once('close', done).cork()
            res.write(`event: next\n${resume ? `id: ${resume}\n` : ''}data: `)
            res.write(json)
            res.write('\n\n', done)
            res.uncork()
          }),
      },
    )
    if (unsubscribe instanceof GraphQLError) {
      end([unsubscribe])
      return
    }

    const beat = (): unknown => res.writableEnded || res.writableLength > 0 || res.write(':\n\n')
    const heartbeat = setInterval(beat, limits.heartbeatMs)
    // With no `complete`, a client connects again.
    const release = (): void => {
      open.delete(release)
      clearInterval(heartbeat)
      unsubscribe()
      res.end()
    }
    open.add(release)
    res.once('close', release)
    beat()
  }

  return {
    plugin: {
      onParams({ request, params: { query, operationName, variables }, setResult }) {
        if (typeof query !== 'string' || !query.includes('subscription')) return
        if (typeof (variables ?? {}) !== 'object' || Array.isArray(variables)) return
        const accept = request.headers.get('accept')?.toLowerCase() ?? '*/*'
        const wantsStream = accept.includes('text/event-stream')
        const operation = service.prepare({ query, operationName, variables })
        if ('errors' in operation ? !wantsStream : operation.node.operation !== 'subscription') return
        if (!wantsStream && !/(\*|text)\/\*/.test(accept)) {
          const message = 'A subscription is a stream. Send `Accept: text/event-stream`, or use graphql-ws.'
          return setResult({ errors: [httpRefusal('BAD_REQUEST', message, 406)] })
        }
        const lastEventId = request.headers.get('last-event-id') ?? undefined
        asked.set(request, 'errors' in operation ? operation : { query, operation, lastEventId })
        setResult({ data: null })
      },

      // Yoga would serialise each result for each client, and read ahead of a slow one. It leaves an ended response alone.
      async onResponse({ request, response, serverContext }) {
        const live = asked.get(request)
        const { req, res }: NodeContext = Object(serverContext)
        if (!live || res.destroyed) return
        // A pipelined request waits for its socket, and would never be told that its client has gone.
        if (!res.socket) return void req.socket.destroy()
        const closed = new Promise((resolve) => res.once('close', resolve))
        for (const [name, value] of response.headers) if (name !== 'content-length') res.setHeader(name, value)
        for (const [name, value] of Object.entries(STREAM_HEADERS)) res.setHeader(name, value)
        if (isClosed) res.end()
        else stream({ req, res }, live)
        await closed
      },
    },
    close() {
      isClosed = true
      for (const release of open) release()
    },
  }
}
