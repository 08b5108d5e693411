import { type EventField, enumFields, hubEventLayouts } from '../log/encodeHubEvent.js'
import type { AdaptedEvent } from './adaptedEvent.js'

/** What the tables can hold. */
const BITS_BY_FIELD: Record<string, number> = { lobbyId: 63, step: 31 }
const hexPatterns: Record<string, RegExp> = {
  address: /^0x[0-9a-f]{40}$/i,
  bytes32: /^0x[0-9a-f]{64}$/i,
  bytes: /^0x([0-9a-f]{2})*$/i,
}

const show = (value: unknown): string => (typeof value === 'string' ? `"${value.slice(0, 80)}"` : String(value))

/** `undefined` if the value does not fit the field. */
function normalise({ name, type }: EventField, value: unknown): unknown {
  const [, itemType, length] = /^(.*)\[(\d*)\]$/.exec(type) ?? []
  if (itemType) {
    if (!Array.isArray(value) || (length && value.length !== Number(length))) return undefined
    const items = value.map((item) => normalise({ name, type: itemType }, item))
    return items.includes(undefined) ? undefined : items
  }
  if (enumFields[name]) return enumFields[name].find((known) => known === value && known !== 'NONE')
  if (type === 'bool') return typeof value === 'boolean' ? value : undefined
  if (!type.startsWith('uint')) {
    return typeof value === 'string' && hexPatterns[type]?.test(value) ? value.toLowerCase() : undefined
  }
  if (typeof value !== 'bigint' && !Number.isSafeInteger(value)) return undefined
  const [whole, bits] = [BigInt(value as bigint | number), Number(type.slice('uint'.length))]
  if (whole !== BigInt.asUintN(BITS_BY_FIELD[name] ?? bits, whole)) return undefined
  return bits <= 32 ? Number(whole) : whole
}

function expectation({ name, type }: EventField): string {
  if (enumFields[name]) return `one of ${enumFields[name].slice(1).join(', ')}`
  return BITS_BY_FIELD[name] ? `a whole number below 2^${BITS_BY_FIELD[name]}` : `of type ${type}`
}

/**
 * An adapter's event in our own forms: hex in lower case, and each number a `bigint` or not as its field is. It throws
 * for a field that is unknown or does not fit.
 */
export function normaliseEvent(event: AdaptedEvent): AdaptedEvent {
  const { name, ...given } = Object(event)
  const layout = hubEventLayouts.get(name)
  if (!layout) throw new TypeError(`${show(name)} is not the name of an event`)
  const fields = Object.entries(given)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const field = layout.fields.find((known) => known.name === key)
      if (!field) throw new TypeError(`${name} has no field ${key}`)
      const normal = normalise(field, value)
      if (normal === undefined)
        throw new TypeError(`${name}.${key} is ${show(value)}, and must be ${expectation(field)}`)
      return [key, normal]
    })
  return { name, ...Object.fromEntries(fields) }
}
