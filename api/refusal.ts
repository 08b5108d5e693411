import { type ASTNode, GraphQLError } from 'graphql'

/** The values of `extensions.code` that blame the request. docs/graphql.md lists them for clients. */
export type RefusalCode =
  | 'BAD_REQUEST'
  | 'BAD_USER_INPUT'
  | 'BAD_CURSOR'
  | 'BAD_PAGE_SIZE'
  | 'BODY_TOO_LARGE'
  | 'QUERY_TOO_LARGE'
  | 'QUERY_TOO_DEEP'
  | 'TOO_MANY_NODES'

/** Those that fail one of an engine's fields. */
export type EngineCode = 'ENGINE_ERROR' | 'ENGINE_ANSWER_TOO_LARGE' | 'LEDGER_TOO_LARGE' | 'LOBBY_CHANGED'

/** An error that the client is meant to read. All others are masked. */
export function refusal(code: RefusalCode | EngineCode, message: string, node?: ASTNode): GraphQLError {
  return new GraphQLError(message, { nodes: node, extensions: { code } })
}
