import { readFileSync } from 'node:fs'
import { type ExecutionResult, execute, type GraphQLError, type GraphQLSchema } from 'graphql'
import { createSchema } from 'graphql-yoga'
import type { Logger } from 'pino'
import type { Db } from '../db/connect.js'
import { packageFile } from '../db/packageFile.js'
import type { GameEngine } from '../engine/index.js'
import { createCatalogue, type MediaByEngine } from './createCatalogue.js'
import { type Context, createContext } from './createContext.js'
import { createMaskError } from './createMaskError.js'
import type { HubCalls } from './hubCalls.js'
import { createGuard, type Guard } from './limits/createGuard.js'
import { fieldWeights } from './limits/fieldWeights.js'
import { defaultPolicy, type Policy } from './limits/policy.js'
import { liveResolvers } from './live/liveResolvers.js'
import { createPrepare, type Operation, type Params } from './operations/createPrepare.js'
import { playerResolvers } from './players/playerResolvers.js'
import { connectionResolvers } from './resolvers/connectionResolvers.js'
import { resolvers } from './resolvers/resolvers.js'

export type ServiceOptions = {
  db: Db
  log: Logger
  engines: readonly GameEngine[]
  media: MediaByEngine
  calls: HubCalls
  policy?: Partial<Policy>
}

/** The schema and what runs it, for every transport. */
export type Service = {
  schema: GraphQLSchema
  /** Outside any snapshot. */
  db: Db
  log: Logger
  guard: Guard
  /** Parses, validates and holds to the limits, without reading any data. It remembers the queries that it has seen. */
  prepare(params: Params): Operation | { errors: readonly GraphQLError[] }
  /**
   * Runs an operation in one snapshot, which is no older than the call. For a subscription, it resolves the fields
   * once on `rootValue`. It never rejects, and its errors are masked.
   */
  execute(operation: Operation, rootValue?: unknown): Promise<ExecutionResult>
  /** Gives `work` a context whose reads all see one snapshot, until it returns. Its errors are not masked. */
  inSnapshot<Result>(work: (context: Context) => Promise<Result>): Promise<Result>
  /** As `execute`, in the snapshot of a context from `inSnapshot`. Operations that share one share its loaders. */
  executeIn(context: Context, operation: Operation, rootValue?: unknown): Promise<ExecutionResult>
  /** Anything thrown, as a client may see it. An internal error is logged. */
  mask(error: unknown): GraphQLError
  createContext(): Context
}

export function createService({ db, log, engines, media, calls, policy }: ServiceOptions): Service {
  const catalogue = createCatalogue(engines, media)
  const typeDefs = readFileSync(packageFile('schema.graphql'), 'utf8')
  const connections = [...typeDefs.matchAll(/^type (\w+Connection) /gm)].map(([, name]) => [name, connectionResolvers])
  const schema = createSchema<Context>({
    typeDefs,
    resolvers: [resolvers, playerResolvers, liveResolvers, Object.fromEntries(connections)],
  })
  const maskError = createMaskError(log)
  const mask = (error: unknown) => maskError(error, 'Unexpected error.') as GraphQLError
  const inSnapshot: Service['inSnapshot'] = (work) =>
    db
      .transaction()
      .setIsolationLevel('repeatable read')
      .execute((snapshot) => work(createContext(snapshot, catalogue, calls)))
  const executeIn: Service['executeIn'] = async (contextValue, { document, node, given }, rootValue) => {
    const operationName = node.name?.value
    const result = await execute({ schema, document, operationName, variableValues: given, contextValue, rootValue })
    return result.errors ? { ...result, errors: result.errors.map(mask) } : result
  }
  return {
    schema,
    db,
    log,
    guard: createGuard({ ...defaultPolicy, ...policy }),
    prepare: createPrepare(schema, fieldWeights(engines.length)),
    execute: (operation, rootValue) =>
      inSnapshot((context) => executeIn(context, operation, rootValue)).catch((error) => ({ errors: [mask(error)] })),
    inSnapshot,
    executeIn,
    mask,
    createContext: () => createContext(db, catalogue, calls),
  }
}
