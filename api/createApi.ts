import type { RequestListener } from 'node:http'
import { parse, print } from 'graphql'
import { createYoga } from 'graphql-yoga'
import type { Listener } from '../db/notifications.js'
import type { Context } from './createContext.js'
import { createMaskError } from './createMaskError.js'
import { createService, type ServiceOptions } from './createService.js'
import { fieldWeights } from './limits/fieldWeights.js'
import { useBodyLimit } from './limits/useBodyLimit.js'
import { useQueryLimits } from './limits/useQueryLimits.js'
import { createLive, type Live } from './live/createLive.js'
import { sampleQuery } from './sampleQuery.js'
import { useKnownOperations } from './useKnownOperations.js'

type ApiOptions = ServiceOptions & { listener?: Listener }

export type Api = RequestListener & Pick<Live, 'upgrade' | 'close'>

/**
 * The handler for `/graphql`: the API, and GraphiQL for a browser. It expects the request's whole path.
 *
 * @example
 * createServer(createApi({ db, log, engines: builtInEngines, media: new Map() })).listen(4350)
 */
export function createApi(options: ApiOptions): Api {
  const { log, engines, listener } = options
  const service = createService(options)
  const { plugin, upgrade, close } = createLive(service, listener)
  const yoga = createYoga<object, Context>({
    schema: service.schema,
    context: service.createContext,
    plugins: [useBodyLimit(), useQueryLimits(fieldWeights(engines.length)), useKnownOperations(), plugin],
    maskedErrors: { maskError: createMaskError(log) },
    logging: false,
    cors: { origin: '*', credentials: false, methods: ['GET', 'POST'] },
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
  return Object.assign(yoga.requestListener, { upgrade, close })
}
