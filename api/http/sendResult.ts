import type { OutgoingHttpHeaders, ServerResponse } from 'node:http'
import type { ExecutionResult } from 'graphql'
import { formatError } from '../refusal.js'

export type MediaType = 'application/json' | 'application/graphql-response+json'

/** With `spec`, the status is only for a client that takes `application/graphql-response+json`. */
type HttpExtension = { status?: number; spec?: boolean; headers?: OutgoingHttpHeaders }

/** Answers with the status and the body that Yoga would give. */
export function sendResult(
  response: ServerResponse,
  result: ExecutionResult,
  type: MediaType = 'application/json',
): void {
  const headers: OutgoingHttpHeaders = { 'content-type': `${type}; charset=utf-8` }
  let status = 0
  let isOurFault = false
  for (const { extensions } of result.errors ?? []) {
    const http = extensions.http as HttpExtension | undefined
    Object.assign(headers, http?.headers)
    if (!(http?.spec && type === 'application/json')) status = Math.max(status, http?.status ?? 0)
    if (extensions.unexpected && !('data' in result)) isOurFault = true
  }
  const body = JSON.stringify(result.errors ? { ...result, errors: result.errors.map(formatError) } : result)
  headers['content-length'] = Buffer.byteLength(body)
  response.writeHead(status || (isOurFault ? 500 : 200), headers).end(body)
}
