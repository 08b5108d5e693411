import type { ExecutionResult, GraphQLError } from 'graphql'
import { formatError, refusal } from '../refusal.js'
import { limits } from './limits.js'

/** As an escape, a character takes six bytes. */
const MOST_BYTES_PER_CHARACTER = 6

export const responseTooLarge = (what: string): GraphQLError =>
  refusal('RESPONSE_TOO_LARGE', `The response would have more than ${what}. Ask for fewer fields, or smaller pages.`)

/** What is left of `room` after a value's JSON, if each character takes one byte. It stops once that is below zero. */
function roomAfter(value: unknown, room: number): number {
  if (typeof value === 'string') return room - value.length - 2
  if (typeof value !== 'object' || value === null) return room - String(value ?? null).length
  // Each item pays for a comma, and the last one's is the closing bracket.
  let left = room - 1
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && left >= 0; index++) left = roomAfter(value[index], left - 1)
    return left
  }
  for (const key in value) {
    if (left < 0) break
    const field = Object(value)[key]
    if (field !== undefined) left = roomAfter(field, left - key.length - 4)
  }
  return left
}

/**
 * Throws a refusal if a result's JSON would pass the limit. Aliases can repeat a long value until no string could hold
 * it, so it is measured first, and serialised only if that leaves a doubt.
 */
export function checkResponseSize({ data, errors }: ExecutionResult): void {
  const { responseBytes } = limits
  const sent = { errors: errors?.map(formatError), data }
  const least = responseBytes - roomAfter(sent, responseBytes)
  if (least * MOST_BYTES_PER_CHARACTER <= responseBytes) return
  if (least <= responseBytes && Buffer.byteLength(JSON.stringify(sent)) <= responseBytes) return
  throw responseTooLarge(`${responseBytes} bytes`)
}
