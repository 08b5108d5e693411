import { type ExecutionArgs, GraphQLError, getOperationAST, getVariableValues, Lexer, Source, TokenKind } from 'graphql'
import type { Plugin } from 'graphql-yoga'
import { refusal } from '../refusal.js'
import { checkOperation } from './checkOperation.js'
import type { FieldWeights } from './fieldWeights.js'
import { limits } from './limits.js'

/** Gives an error the status of a failed validation: 400, or 200 for a client that takes only application/json. */
function asBadRequest(error: GraphQLError): GraphQLError {
  error.extensions.code ??= 'BAD_USER_INPUT'
  error.extensions.http = { spec: true, status: 400 }
  return error
}

/** The parser's own `maxTokens` would call a long query a syntax error. */
function checkTokens(source: string | Source): void {
  const lexer = new Lexer(typeof source === 'string' ? new Source(source) : source)
  for (let tokens = 1; lexer.advance().kind !== TokenKind.EOF; tokens++) {
    if (tokens > limits.tokens) {
      throw asBadRequest(refusal('QUERY_TOO_LARGE', `The query has more than ${limits.tokens} tokens. Split it up.`))
    }
  }
}

function findErrors(args: ExecutionArgs, weights: FieldWeights): readonly GraphQLError[] {
  const { schema, document, operationName, variableValues } = args
  const operation = getOperationAST(document, operationName)
  // The executor reports this one.
  if (!operation) return []
  const { coerced, errors } = getVariableValues(schema, operation.variableDefinitions ?? [], variableValues ?? {}, {
    maxErrors: 10,
  })
  if (errors) return errors
  try {
    checkOperation({ schema, document, operation, variables: coerced }, weights)
    return []
  } catch (error) {
    if (error instanceof GraphQLError) return [error]
    throw error
  }
}

/** Refuses a query over the limits before it runs. Page sizes can be variables, so no validation rule could. */
export function useQueryLimits(weights: FieldWeights): Plugin {
  return {
    onParse({ parseFn, setParseFn }) {
      setParseFn((source, options) => {
        checkTokens(source)
        return parseFn(source, options)
      })
    },
    onExecute({ args, setResultAndStopExecution }) {
      const errors = findErrors(args, weights)
      if (errors.length > 0) setResultAndStopExecution({ errors: errors.map(asBadRequest) })
    },
  }
}
