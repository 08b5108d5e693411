export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false
  // An engine may come from another realm, as under Jest, whose `Object` is not ours.
  const prototype = Object.getPrototypeOf(value)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}

/** The first part of a value that the API could not serve as JSON. A `bigint` is served as a string. */
export function findUnplain(value: unknown, path: string, within: readonly unknown[] = []): string | undefined {
  if (within.includes(value)) return `${path} refers to itself`
  if (typeof value === 'number' && !Number.isFinite(value)) return `${path} is ${value}`
  if (typeof value === 'function' || typeof value === 'symbol') return `${path} is a ${typeof value}`
  if (typeof value !== 'object' || value === null) return undefined
  if (!Array.isArray(value) && !isPlainObject(value)) return `${path} is a ${value.constructor.name}`
  for (const [key, field] of Object.entries(value)) {
    const found = findUnplain(field, `${path}.${key}`, [...within, value])
    if (found) return found
  }
  return undefined
}
