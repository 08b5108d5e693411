import { GraphQLError, type ValidationRule } from 'graphql'
import type { Plugin } from 'graphql-yoga'

const knownOperationsRule: ValidationRule = (context) => ({
  OperationDefinition(node) {
    if (context.getSchema().getRootType(node.operation)) return
    context.reportError(new GraphQLError(`This API has no ${node.operation}s.`, { nodes: node }))
  },
})

/** Fails the validation of a kind of operation that the schema lacks. graphql 16 lets it run into an uncoded error. */
export function useKnownOperations(): Plugin {
  return { onValidate: ({ addValidationRule }) => addValidationRule(knownOperationsRule) }
}
