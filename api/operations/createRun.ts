import { createRequire } from 'node:module'
import {
  BREAK,
  type DocumentNode,
  type ExecutionResult,
  execute,
  GraphQLError,
  type GraphQLSchema,
  Kind,
  type OperationDefinitionNode,
  type SourceLocation,
  visit,
} from 'graphql'
import type { CompiledQuery } from 'graphql-jit'
import { LRUCache } from 'lru-cache'
import type { Operation } from './createPrepare.js'

/** Resolves an operation's fields. Its errors are not masked. */
export type Run = (operation: Operation, context: unknown, rootValue: unknown) => Promise<ExecutionResult>

type Schemas = { interpreted: GraphQLSchema; buildCompiled(): GraphQLSchema }

const MAX_COMPILED = 100

/** Its ES build names its own files without their extensions, which Node refuses. */
const loadJit = (): typeof import('graphql-jit') => createRequire(import.meta.url)('graphql-jit')

/** graphql-jit makes a client's names into keys of plain objects, and has its own reading of the rarer syntax. */
function isPlain(document: DocumentNode): boolean {
  let isPlain = true
  visit(document, {
    enter(node) {
      const isRare =
        node.kind === Kind.DIRECTIVE ||
        (node.kind === Kind.NAME && (node.value in Object.prototype || /^__(schema|type)$/.test(node.value))) ||
        (node.kind === Kind.LIST && node.values.some(({ kind }) => kind === Kind.VARIABLE))
      if (!isRare) return undefined
      isPlain = false
      return BREAK
    },
  })
  return isPlain
}

/** graphql-jit refuses a required variable that is left out, even one with a default. */
const leavesOutRequired = ({ node, given }: Operation): boolean =>
  node.variableDefinitions?.some(
    ({ type, variable }) => type.kind === Kind.NON_NULL_TYPE && given[variable.name.value] === undefined,
  ) ?? false

function offsetOf({ loc }: DocumentNode, { line, column }: SourceLocation): number {
  let token = loc?.startToken ?? null
  while (token && (token.line !== line || token.column !== column)) token = token.next
  return token?.start ?? 0
}

/**
 * graphql-jit's errors have no source, so that copies lose their locations. Those that it finds itself have no cause
 * either, and would pass for errors that are meant for the client.
 */
function asInterpreted(
  document: DocumentNode,
  { message, path, locations, originalError }: GraphQLError,
): GraphQLError {
  return new GraphQLError(message, {
    path,
    source: document.loc?.source,
    positions: locations?.map((location) => offsetOf(document, location)),
    originalError: originalError ?? new Error(message),
  })
}

/** Interprets a query its first `compileAfter` times, and then compiles it, which costs about as much as those did. */
export function createRun({ interpreted, buildCompiled }: Schemas, compileAfter: number): Run {
  const uses = new WeakMap<OperationDefinitionNode, number>()
  const compiled = new LRUCache<OperationDefinitionNode, { query?: CompiledQuery['query'] }>({ max: MAX_COMPILED })
  let schema: GraphQLSchema | undefined

  function compile({ document, node }: Operation): CompiledQuery['query'] | undefined {
    if (!isPlain(document)) return undefined
    const { compileQuery, isCompiledQuery } = loadJit()
    schema ??= buildCompiled()
    const result = compileQuery(schema, document, node.name?.value)
    return isCompiledQuery(result) ? result.query : undefined
  }

  function compiledFor(operation: Operation): CompiledQuery['query'] | undefined {
    const { node } = operation
    const known = compiled.get(node)
    if (known || node.operation !== 'query') return known?.query
    const count = uses.get(node) ?? 0
    // A query that falls out of the cache has to earn its place again.
    uses.set(node, count < compileAfter ? count + 1 : 0)
    if (count < compileAfter) return undefined
    const query = compile(operation)
    compiled.set(node, { query })
    return query
  }

  return async (operation, contextValue, rootValue) => {
    const { document, node, given } = operation
    const query = leavesOutRequired(operation) ? undefined : compiledFor(operation)
    if (!query) {
      const operationName = node.name?.value
      return execute({ schema: interpreted, document, operationName, variableValues: given, contextValue, rootValue })
    }
    const result = await query(rootValue, contextValue, given)
    return result.errors ? { ...result, errors: result.errors.map((error) => asInterpreted(document, error)) } : result
  }
}
