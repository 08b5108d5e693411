import { isDeepStrictEqual } from 'node:util'
import { describeError } from '../../engine/printable.js'
import { show } from '../shrink/formatFinding.js'
import { isPlainObject } from './findUnplain.js'
import { watchEngine } from './watchEngine.js'

/** A deep copy that keeps functions, as the ledger has them. `order` arranges each object's fields. */
function copy<T>(value: T, order: <Field>(fields: Field[]) => Field[] = (fields) => fields): T {
  if (Array.isArray(value)) return value.map((item) => copy(item, order)) as T
  if (value instanceof Map || value instanceof Set || value instanceof Uint8Array) return structuredClone(value)
  if (!isPlainObject(value)) return value
  const copied: Record<string, unknown> = {}
  for (const key of order(Object.keys(value))) copied[key] = copy(value[key], order)
  return copied as T
}

function attempt(run: () => unknown): unknown {
  try {
    return run()
  } catch (error) {
    return `a throw: ${describeError(error)}`
  }
}

/** The second call has every object's keys in reverse order. A third, after a difference, tells which was the cause. */
export const isDeterministic = watchEngine(({ name, args, run }, report) => {
  const first = run(copy(args))
  const kept = copy(first)
  const reordered = attempt(() => run(copy(args, (keys) => keys.reverse())))
  if (isDeepStrictEqual(kept, reordered)) return first
  const again = attempt(() => run(copy(args)))
  const isKeyOrder = isDeepStrictEqual(kept, again)
  const cause = isKeyOrder ? 'depends on the order of keys in its arguments' : 'gives two answers to the same arguments'
  report(`${name} ${cause}:\n  ${show(kept)}\n  ${show(isKeyOrder ? reordered : again)}`)
  return first
})

function changedPath(before: unknown, after: unknown): string[] {
  if (typeof before !== 'object' || typeof after !== 'object' || !before || !after) return []
  const fieldsAt = (key: string): [unknown, unknown] => [Reflect.get(before, key), Reflect.get(after, key)]
  const key = Object.keys({ ...before, ...after }).find((one) => !isDeepStrictEqual(...fieldsAt(one)))
  return key === undefined ? [] : [key, ...changedPath(...fieldsAt(key))]
}

export const keepsArguments = watchEngine(({ name, args, run }, report) => {
  const given = copy(args)
  try {
    return run(given)
  } finally {
    if (!isDeepStrictEqual(args, given)) {
      const [index, ...path] = changedPath(args, given)
      report(
        `${name} changes ${path.join('.') || 'the value'} in argument ${Number(index) + 1}. Return a copy instead.`,
      )
    }
  }
})

/** A decoder refuses a player's bytes by throwing. */
const mayThrow = new Set(['codecs.config.decode', 'codecs.move.decode'])

export const neverThrows = watchEngine(({ name, args, run }, report) => {
  try {
    return run(args)
  } catch (error) {
    const given = args.length > 1 ? `, given ${show(args[1])}` : ''
    if (!mayThrow.has(name)) report(`${name} throws${given}: ${describeError(error)}`)
    throw error
  }
})
