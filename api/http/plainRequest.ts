import type { IncomingMessage } from 'node:http'
import type { Params } from '../operations/createPrepare.js'
import type { MediaType } from './sendResult.js'

const JSON_BODY = /^application\/json(;|$)/
/** Yoga goes by the first type that it can give, whatever its `q`. */
const FIRST_ACCEPTED = /^(application\/graphql-response\+json|application\/json|\*\/\*)(; ?charset=utf-8)?(,|$)/
const PARAMS = new Set(['query', 'operationName', 'variables', 'extensions'])

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function isParams(body: unknown): body is Params {
  if (!isObject(body) || typeof body.query !== 'string') return false
  return (
    Object.keys(body).every((key) => PARAMS.has(key)) &&
    typeof (body.operationName ?? '') === 'string' &&
    isObject(body.variables ?? {}) &&
    isObject(body.extensions ?? {})
  )
}

/** The kind of JSON that a request wants above all else, if it does. */
export function jsonWantedBy({ headers }: IncomingMessage): MediaType | undefined {
  const type = FIRST_ACCEPTED.exec(headers.accept || '*/*')?.[1]
  return type === '*/*' ? 'application/json' : (type as MediaType | undefined)
}

/** The parameters of a well-formed JSON POST. Anything else is left to Yoga, which knows what to say about it. */
export function plainParams({ url, headers }: IncomingMessage, body: string): Params | undefined {
  const isPlain = (url === '/graphql' || url?.startsWith('/graphql?')) && JSON_BODY.test(headers['content-type'] ?? '')
  const params = isPlain ? parseJson(body) : undefined
  return isParams(params) ? params : undefined
}
