import { type ASTNode, GraphQLError, type GraphQLFormattedError } from 'graphql'

/** The values of `extensions.code` for a request that is not served. docs/graphql.md lists them for clients. */
export type RefusalCode =
  | 'BAD_REQUEST'
  | 'OPERATION_RESOLUTION_FAILURE'
  | 'BAD_USER_INPUT'
  | 'BAD_CURSOR'
  | 'BAD_PAGE_SIZE'
  | 'BODY_TOO_LARGE'
  | 'QUERY_TOO_LARGE'
  | 'QUERY_TOO_DEEP'
  | 'RESPONSE_TOO_LARGE'
  | 'TOO_MANY_NODES'
  | 'TOO_MANY_ALIASES'
  | 'TOO_MANY_SUBSCRIPTIONS'
  | 'RATE_LIMITED'
  | 'ORIGIN_NOT_ALLOWED'
  | 'SERVER_BUSY'
  | 'TIMEOUT'

/** Those that fail one of an engine's fields. */
export type EngineCode = 'ENGINE_ERROR' | 'ENGINE_ANSWER_TOO_LARGE' | 'LEDGER_TOO_LARGE' | 'LOBBY_CHANGED'

/** An error that the client is meant to read. All others are masked. */
export function refusal(code: RefusalCode | EngineCode, message: string, node?: ASTNode): GraphQLError {
  return new GraphQLError(message, { nodes: node, extensions: { code } })
}

/** A refusal with an HTTP status of its own. Yoga reads `extensions.http`, and keeps it from the client. */
export function httpRefusal(code: RefusalCode, message: string, status: number, retryAfter?: number): GraphQLError {
  const headers: Record<string, string> = retryAfter === undefined ? {} : { 'retry-after': String(retryAfter) }
  return new GraphQLError(message, { extensions: { code, http: { status, headers } } })
}

export const originNotAllowed = (): GraphQLError =>
  httpRefusal('ORIGIN_NOT_ALLOWED', "This page's origin is not in the server's CORS_ORIGINS.", 403)

export const serverBusy = (): GraphQLError =>
  httpRefusal('SERVER_BUSY', 'The server has more requests than it can answer. Try again in a moment.', 503, 1)

/** An error as a client is sent it, for a transport that does not go through Yoga. */
export function formatError(error: GraphQLError): GraphQLFormattedError {
  const { extensions: { http, unexpected, ...extensions } = {}, ...formatted } = error.toJSON()
  return Object.keys(extensions).length > 0 ? { ...formatted, extensions } : formatted
}
