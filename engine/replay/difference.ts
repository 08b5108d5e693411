import microdiff from 'microdiff'
import type { DivergenceKind, FieldDiff, Json } from '../divergence.js'
import { printable } from '../printable.js'

/** What the replay expected beside what the chain did. */
export type Difference = { kind: DivergenceKind; engineValue: Json; chainValue: Json; diff: FieldDiff[] }

export const MAX_DIFF_FIELDS = 100
/** A state of the hub's largest size, in hex, fits. */
const MAX_TEXT_LENGTH = 40_000

/** Amounts become decimal strings. Text is cleaned, as a state may hold what a player typed and `jsonb` refuses NUL. */
export function toJson(value: unknown): Json {
  if (typeof value === 'bigint') return String(value)
  if (typeof value === 'string') return printable(value, MAX_TEXT_LENGTH)
  if (typeof value === 'number' || typeof value === 'boolean') return value
  if (typeof value !== 'object' || value === null) return null
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, toJson)
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [printable(key, 200), toJson(field)]))
}

/** Both sides in full, and the fields in which they differ. */
export function difference(kind: DivergenceKind, engine: object, chain: object): Difference {
  const [engineValue, chainValue] = [toJson(engine), toJson(chain)]
  const changes = microdiff(Object(engineValue), Object(chainValue), { cyclesFix: false })
  const diff = changes.slice(0, MAX_DIFF_FIELDS).map((change) => ({
    path: change.path.join('.'),
    engine: change.type === 'CREATE' ? null : change.oldValue,
    chain: change.type === 'REMOVE' ? null : change.value,
  }))
  return { kind, engineValue, chainValue, diff }
}

type Plain = string | number | bigint | boolean | undefined

/** Compares each expected field with the chain's field of that name. */
export function compareFields<Expected extends Record<string, Plain>>(
  kind: DivergenceKind,
  expected: Expected,
  chain: Record<keyof Expected, unknown>,
): Difference[] {
  for (const key in expected) {
    if (expected[key] === chain[key]) continue
    return [difference(kind, expected, Object.fromEntries(Object.keys(expected).map((name) => [name, chain[name]])))]
  }
  return []
}
