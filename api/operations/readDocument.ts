import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  Lexer,
  parse,
  Source,
  specifiedRules,
  TokenKind,
  type ValidationRule,
  validate,
} from 'graphql'
import { limits } from '../limits/limits.js'
import { refusal } from '../refusal.js'

export type Refused = { errors: readonly GraphQLError[] }

/** Gives errors the status of a failed validation: 400, or 200 for a client that takes only application/json. */
export function refused(code: string, errors: readonly GraphQLError[]): Refused {
  for (const { extensions } of errors) {
    extensions.code ??= code
    extensions.http = { spec: true, status: 400 }
  }
  return { errors }
}

/** graphql 16 lets a kind of operation that the schema lacks run into an uncoded error. */
const knownOperationsRule: ValidationRule = (context) => ({
  OperationDefinition(node) {
    if (context.getSchema().getRootType(node.operation)) return
    context.reportError(new GraphQLError(`This API has no ${node.operation}s.`, { nodes: node }))
  },
})

/** The parser's own `maxTokens` would call a long query a syntax error. */
function parseWithinLimit(query: string): DocumentNode {
  const lexer = new Lexer(new Source(query))
  for (let tokens = 1; lexer.advance().kind !== TokenKind.EOF; tokens++) {
    if (tokens > limits.tokens) {
      throw refusal('QUERY_TOO_LARGE', `The query has more than ${limits.tokens} tokens. Split it up.`)
    }
  }
  return parse(query)
}

/** Parses and validates a query. */
export function readDocument(schema: GraphQLSchema, query: string): DocumentNode | Refused {
  let document: DocumentNode
  try {
    document = parseWithinLimit(query)
  } catch (error) {
    if (error instanceof GraphQLError) return refused('GRAPHQL_PARSE_FAILED', [error])
    throw error
  }
  const errors = validate(schema, document, [...specifiedRules, knownOperationsRule])
  return errors.length > 0 ? refused('GRAPHQL_VALIDATION_FAILED', errors) : document
}
