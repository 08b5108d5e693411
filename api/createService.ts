import { readFileSync } from 'node:fs'
import type { GraphQLSchema } from 'graphql'
import { createSchema } from 'graphql-yoga'
import type { Logger } from 'pino'
import type { Db } from '../db/connect.js'
import { packageFile } from '../db/packageFile.js'
import type { GameEngine } from '../engine/index.js'
import { createCatalogue, type MediaByEngine } from './createCatalogue.js'
import { type Context, createContext } from './createContext.js'
import type { HubCalls } from './hubCalls.js'
import { liveResolvers } from './live/liveResolvers.js'
import { playerResolvers } from './players/playerResolvers.js'
import { connectionResolvers } from './resolvers/connectionResolvers.js'
import { resolvers } from './resolvers/resolvers.js'

export type ServiceOptions = {
  db: Db
  log: Logger
  engines: readonly GameEngine[]
  media: MediaByEngine
  calls: HubCalls
}

/** The schema and what runs it, for every transport. */
export type Service = { schema: GraphQLSchema; db: Db; log: Logger; createContext(): Context }

export function createService({ db, log, engines, media, calls }: ServiceOptions): Service {
  const catalogue = createCatalogue(engines, media)
  const typeDefs = readFileSync(packageFile('schema.graphql'), 'utf8')
  const connections = [...typeDefs.matchAll(/^type (\w+Connection) /gm)].map(([, name]) => [name, connectionResolvers])
  const schema = createSchema<Context>({
    typeDefs,
    resolvers: [resolvers, playerResolvers, liveResolvers, Object.fromEntries(connections)],
  })
  return { schema, db, log, createContext: () => createContext(db, catalogue, calls) }
}
