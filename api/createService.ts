import { readFileSync } from 'node:fs'
import type { ExecutionResult, GraphQLError, GraphQLSchema } from 'graphql'
import { createSchema } from 'graphql-yoga'
import type { Logger } from 'pino'
import type { Db } from '../db/connect.js'
import { packageFile } from '../db/packageFile.js'
import { createSnapshots } from '../db/snapshot/createSnapshots.js'
import type { GameEngine } from '../engine/index.js'
import { createCatalogue, type MediaByEngine } from './createCatalogue.js'
import { type Context, createContext } from './createContext.js'
import { createMaskError } from './createMaskError.js'
import type { HubCalls } from './hubCalls.js'
import { checkResponseSize, responseTooLarge } from './limits/checkResponseSize.js'
import { countListedFields } from './limits/countListedFields.js'
import { createGuard, type Guard } from './limits/createGuard.js'
import { createTally } from './limits/createTally.js'
import { fieldWeights } from './limits/fieldWeights.js'
import { limits } from './limits/limits.js'
import { defaultPolicy, type Policy } from './limits/policy.js'
import { liveResolvers } from './live/liveResolvers.js'
import { createPrepare, type Operation, type Params } from './operations/createPrepare.js'
import { createRun } from './operations/createRun.js'
import { settleListItems } from './operations/settleListItems.js'
import { playerResolvers } from './players/playerResolvers.js'
import { httpRefusal, refusal, serverBusy } from './refusal.js'
import { connectionResolvers } from './resolvers/connectionResolvers.js'
import { resolvers } from './resolvers/resolvers.js'
import { bracketResolvers } from './tournaments/bracketResolvers.js'
import { profileResolvers } from './tournaments/profileResolvers.js'
import { tournamentResolvers } from './tournaments/tournamentResolvers.js'
import { tournamentViewerResolvers } from './tournaments/tournamentViewerResolvers.js'

export type ServiceOptions = {
  db: Db
  log: Logger
  engines: readonly GameEngine[]
  media: MediaByEngine
  calls: HubCalls
  policy?: Partial<Policy>
  /** How many times a query runs before it is compiled. */
  compileAfter?: number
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
   * Runs a client's query in one snapshot, which is no older than the call. It never rejects, and its errors are masked.
   */
  execute(operation: Operation, client: string): Promise<ExecutionResult>
  /** Gives `work` a context whose reads all see one snapshot, until it returns. Its errors are not masked. */
  inSnapshot<Result>(work: (context: Context) => Promise<Result>): Promise<Result>
  /**
   * As `execute`, in the snapshot of a context from `inSnapshot`. Operations that share one share its loaders and limits. For a
   * subscription, it resolves the fields once on `rootValue`.
   */
  executeIn(context: Context, operation: Operation, rootValue?: unknown): Promise<ExecutionResult>
  /** Anything thrown, as a client may see it. An internal error is logged. */
  mask(error: unknown): GraphQLError
}

function buildSchema(): GraphQLSchema {
  const typeDefs = readFileSync(packageFile('schema.graphql'), 'utf8')
  const connections = [...typeDefs.matchAll(/^type (\w+Connection) /gm)].map(([, name]) => [name, connectionResolvers])
  const tournaments = [tournamentResolvers, bracketResolvers, tournamentViewerResolvers, profileResolvers]
  const schema = createSchema<Context>({
    typeDefs,
    resolvers: [resolvers, playerResolvers, ...tournaments, liveResolvers, Object.fromEntries(connections)],
  })
  return countListedFields(schema)
}

export function createService(options: ServiceOptions): Service {
  const { db, log, engines, media, calls, compileAfter = 10 } = options
  const policy = { ...defaultPolicy, ...options.policy }
  const catalogue = createCatalogue(engines, media)
  const schema = settleListItems(buildSchema())
  const run = createRun({ interpreted: schema, buildCompiled: buildSchema }, compileAfter)
  const mask = createMaskError(log)
  const snapshots = createSnapshots(db, {
    timeoutMs: policy.statementTimeoutMs,
    waitMs: limits.connectionWaitMs,
    busy: serverBusy,
    timedOut() {
      log.warn(
        `A GraphQL request's reads took longer than API_STATEMENT_TIMEOUT_MS (${policy.statementTimeoutMs}) allows`,
      )
      return refusal('TIMEOUT', 'The database took too long over this query. Ask for less, or try again.')
    },
  })
  const queries = createTally({ perClient: limits.queriesInFlightPerClient, total: limits.queriesInFlight })

  const executeIn: Service['executeIn'] = async (context, operation, rootValue) => {
    try {
      const { data, errors } = await run(operation, context, rootValue)
      if (context.listed.fields > limits.responseFields) throw responseTooLarge(`${limits.responseFields} fields`)
      const result = errors ? { errors: errors.map(mask), ...(data !== undefined && { data }) } : { data }
      checkResponseSize(result)
      return result
    } catch (error) {
      return { errors: [mask(error)] }
    }
  }

  const execute: Service['execute'] = async (operation, client) => {
    const release = queries(client)
    if (release === 'server') return { errors: [serverBusy()] }
    if (release === 'client') {
      const message = `This address has ${limits.queriesInFlightPerClient} queries under way. Wait for their answers.`
      return { errors: [httpRefusal('RATE_LIMITED', message, 429, 1)] }
    }
    try {
      return await snapshots((db) => executeIn(createContext(db, catalogue, calls), operation), operation.node)
    } finally {
      release()
    }
  }

  return {
    schema,
    db,
    log,
    guard: createGuard(policy),
    prepare: createPrepare(schema, fieldWeights(engines.length)),
    execute,
    inSnapshot: (work) => snapshots((db) => work(createContext(db, catalogue, calls))),
    executeIn,
    mask,
  }
}
