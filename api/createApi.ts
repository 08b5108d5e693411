import { readFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { parse, print } from 'graphql'
import { createSchema, createYoga } from 'graphql-yoga'
import type { Logger } from 'pino'
import type { Db } from '../db/connect.js'
import { packageFile } from '../db/packageFile.js'
import type { GameEngine } from '../engine/index.js'
import { createCatalogue, type MediaByEngine } from './createCatalogue.js'
import { type Context, createContext } from './createContext.js'
import { createMaskError } from './createMaskError.js'
import { fieldWeights } from './limits/fieldWeights.js'
import { useBodyLimit } from './limits/useBodyLimit.js'
import { useQueryLimits } from './limits/useQueryLimits.js'
import { resolvers } from './resolvers/resolvers.js'
import { sampleQuery } from './sampleQuery.js'
import { useKnownOperations } from './useKnownOperations.js'

type ApiOptions = { db: Db; log: Logger; engines: readonly GameEngine[]; media: MediaByEngine }

/**
 * The handler for `/graphql`: the API, and GraphiQL for a browser. It expects the request's whole path.
 *
 * @example
 * createServer(createApi({ db, log, engines: builtInEngines, media: new Map() })).listen(4350)
 */
export function createApi({ db, log, engines, media }: ApiOptions): RequestListener {
  const catalogue = createCatalogue(engines, media)
  const yoga = createYoga<object, Context>({
    schema: createSchema<Context>({ typeDefs: readFileSync(packageFile('schema.graphql'), 'utf8'), resolvers }),
    context: () => createContext(db, catalogue),
    plugins: [useBodyLimit(), useQueryLimits(fieldWeights(engines.length)), useKnownOperations()],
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
  return yoga.requestListener
}
