/** The same JSON, with a visible mark for each character that would reorder the text around it. */
export function withoutBidi<Value>(value: Value): Value {
  if (typeof value === 'string') return value.replace(/\p{Bidi_Control}/gu, '\ufffd') as Value
  if (Array.isArray(value)) return value.map(withoutBidi) as Value
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(withoutBidi)) as Value
}
