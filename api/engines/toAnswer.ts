import type { Json } from '../../engine/index.js'
import { limits } from '../limits/limits.js'

/**
 * What an engine returned, as JSON in which a bigint is a decimal string. It calls `spend` with the length of each part
 * before it goes on, so a throw from there stops an endless value. It throws for anything that is not plain data.
 */
export function toAnswer(value: unknown, spend: (length: number) => void, ancestors: unknown[] = []): Json {
  if (typeof value === 'string' || typeof value === 'bigint') {
    const text = String(value)
    spend(text.length + 3)
    return text
  }
  if (value === undefined || value === null || typeof value === 'boolean' || Number.isFinite(value)) {
    spend(String(value ?? null).length + 1)
    return (value ?? null) as Json
  }
  if (value instanceof Promise) {
    // Left alone, its rejection would end the process.
    value.catch(() => {})
    throw new TypeError('It returned a promise, and an engine must answer at once.')
  }
  if (typeof value !== 'object' || value instanceof Date)
    throw new TypeError(`It returned ${typeof value === 'function' ? 'a function' : String(value)}, not plain data.`)
  if (ancestors.includes(value)) throw new TypeError('It returned a value that contains itself.')
  if (ancestors.length >= limits.answerDepth)
    throw new TypeError(`It returned a value that is nested more than ${limits.answerDepth} deep.`)

  spend(3)
  const path = [...ancestors, value]
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, (item) => toAnswer(item, spend, path))
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      spend(key.length + 3)
      return [key, toAnswer(field, spend, path)]
    }),
  )
}
