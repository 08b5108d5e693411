import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  getVariableValues,
  type OperationDefinitionNode,
} from 'graphql'
import { LRUCache } from 'lru-cache'
import { type CostCheck, createCostCheck } from '../limits/createCostCheck.js'
import type { FieldWeights } from '../limits/fieldWeights.js'
import { httpRefusal } from '../refusal.js'
import { type Refused, readDocument, refused } from './readDocument.js'

export type Params = {
  query: string
  operationName?: string | null
  variables?: Record<string, unknown> | null
}

/** A valid operation within the limits, with its variables. */
export type Operation = {
  /** The same objects for the same query, while it is remembered. */
  document: DocumentNode
  node: OperationDefinitionNode
  /** As the client gave them. */
  given: Record<string, unknown>
  /** As resolvers get them, for `getArgumentValues`. */
  variables: Record<string, unknown>
}

/** A document takes about a hundred times the memory of its text. */
const REMEMBERED = { max: 500, maxSize: 300_000 }

export function createPrepare(schema: GraphQLSchema, weights: FieldWeights): (params: Params) => Operation | Refused {
  const documents = new LRUCache<string, DocumentNode>({ ...REMEMBERED, sizeCalculation: (_, query) => query.length })
  const costChecks = new WeakMap<OperationDefinitionNode, CostCheck>()

  return ({ query, operationName, variables }) => {
    let document = documents.get(query)
    if (!document) {
      const read = readDocument(schema, query)
      if ('errors' in read) return read
      document = read
      documents.set(query, document)
    }
    const node = getOperationAST(document, operationName)
    if (!node) {
      return {
        errors: [httpRefusal('OPERATION_RESOLUTION_FAILURE', 'Could not determine what operation to execute.', 400)],
      }
    }
    const given = variables ?? {}
    try {
      const { coerced, errors } = getVariableValues(schema, node.variableDefinitions ?? [], given, { maxErrors: 10 })
      if (errors) return refused('BAD_USER_INPUT', errors)
      const checkCost = costChecks.get(node) ?? createCostCheck(schema, weights, document, node)
      costChecks.set(node, checkCost)
      checkCost(coerced)
      return { document, node, given, variables: coerced }
    } catch (error) {
      if (error instanceof GraphQLError) return refused('BAD_USER_INPUT', [error])
      throw error
    }
  }
}
