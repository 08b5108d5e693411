import type { IncomingMessage } from 'node:http'
import { parse, print } from 'graphql'
import { createYoga, type Plugin } from 'graphql-yoga'
import type { Service } from '../createService.js'
import { sampleQuery } from '../sampleQuery.js'
import type { Fallback } from './createHandler.js'

/** Lets Yoga parse a body that has been read already. */
function useBodies(bodies: WeakMap<IncomingMessage, string>): Plugin<object, { req: IncomingMessage }> {
  return {
    onRequestParse({ request: { method, url, headers }, serverContext, requestParser, setRequestParser, fetchAPI }) {
      if (method !== 'POST' || !requestParser) return
      const body = bodies.get(serverContext.req)
      setRequestParser(() => requestParser(new fetchAPI.Request(url, { method, headers, body })))
    },
  }
}

/** Gives the service every operation to check, and every query to run. */
function useService({ prepare, execute, guard }: Service): Plugin<object, { req: IncomingMessage }> {
  return {
    onParams({ paramsHandler, setParamsHandler, context }) {
      setParamsHandler((payload) => {
        const operation = prepare({ ...payload.params, query: payload.params.query ?? '' })
        if ('errors' in operation) return operation
        return operation.node.operation === 'query'
          ? execute(operation, guard.clientOf(context.req))
          : paramsHandler(payload)
      })
    },
  }
}

/** Yoga serves GET, the other kinds of body and of answer, GraphiQL and, through `live`, subscriptions. */
export function createYogaFallback(service: Service, live: Plugin): Fallback {
  const bodies = new WeakMap<IncomingMessage, string>()
  const yoga = createYoga<{ req: IncomingMessage }>({
    schema: service.schema,
    plugins: [useBodies(bodies), useService(service), live],
    maskedErrors: { maskError: service.mask },
    logging: false,
    cors: false,
    multipart: false,
    landingPage: false,
    // Yoga's build ignores `defaultQuery`, and lets `query` win over the one in a shared link.
    graphiql: ({ url }) => ({
      title: 'Potkeeper',
      ...(!new URL(url).searchParams.has('query') && { query: print(parse(sampleQuery)) }),
    }),
    // The page is 9 MB of source, which a process that never serves it need not load.
    renderGraphiQL: async (options) => (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options),
  })
  return (request, response, body) => {
    bodies.set(request, body)
    return yoga.requestListener(request, response)
  }
}
