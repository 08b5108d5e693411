/** `WAITING_FOR_PLAYERS` and `waitingForPlayers` as `Waiting for players`. */
export function sentenceCase(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()
  return words.charAt(0).toUpperCase() + words.slice(1)
}

export const shortHex = (hex: string): string => (hex.length > 14 ? `${hex.slice(0, 6)}…${hex.slice(-4)}` : hex)

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`
}

/** An address as people paste one: in any letter case, in quotes, with stray spaces. */
export function parseAddress(text: string): string | undefined {
  return /^[\s"']*(0x[0-9a-f]{40})[\s"']*$/.exec(text.toLowerCase())?.[1]
}

const MAX_FIELD_LENGTH = 32

/** `{ damage: 7, isCritical: true, isAmbush: false }` as `damage 7, critical`. */
export function describeFields(fields: unknown): string {
  const textOf = (value: unknown): string => {
    const text = typeof value === 'string' ? value.replace(/^0x[0-9a-f]+$/i, shortHex) : JSON.stringify(value)
    return text.length > MAX_FIELD_LENGTH ? `${text.slice(0, MAX_FIELD_LENGTH)}…` : text
  }
  if (fields === null) return ''
  if (typeof fields !== 'object' || Array.isArray(fields)) return textOf(fields)
  const parts = Object.entries(fields as object).flatMap(([key, value]) => {
    const name = sentenceCase(key).toLowerCase()
    if (typeof value === 'boolean') return value ? [name.replace(/^(is|has) /, '')] : []
    return [key === 'kind' ? sentenceCase(textOf(value)) : `${name} ${textOf(value)}`]
  })
  return parts.join(', ')
}
