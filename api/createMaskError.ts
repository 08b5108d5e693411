import { GraphQLError } from 'graphql'
import { maskError } from 'graphql-yoga'
import type { Logger } from 'pino'

/** Hides from the client every error that was not meant for it, and logs it instead. */
export function createMaskError(log: Logger): (error: unknown) => GraphQLError {
  // One failed statement fails a field of every lobby in its batch.
  const logged = new WeakSet<Error>()
  return (error) => {
    // Left to itself, Yoga reveals the error when NODE_ENV is `development`.
    const masked = maskError(error, 'Unexpected error.', false) as GraphQLError
    if (masked === error) return masked
    const cause = error instanceof GraphQLError ? error.originalError : error
    if (cause instanceof Error) {
      if (logged.has(cause)) return masked
      logged.add(cause)
    }
    log.error({ err: cause, path: error instanceof GraphQLError ? error.path : undefined }, 'A GraphQL request failed')
    return masked
  }
}
