import type { FieldDiff, Json } from '../../engine/index.js'
import { printable } from '../../engine/printable.js'

const MAX_VALUE_LENGTH = 200

/** A value on one line, safe for a terminal. */
export function showValue(value: Json): string {
  const text = JSON.stringify(value)
  return text.length > MAX_VALUE_LENGTH ? `${printable(text, MAX_VALUE_LENGTH)}…` : printable(text, MAX_VALUE_LENGTH)
}

export function describeChange({ path, chain, engine }: FieldDiff): string {
  return `${printable(path, MAX_VALUE_LENGTH)} is ${showValue(chain)} on chain and ${showValue(engine)} in the replay`
}

/** The first field that differs, and how many more do. */
export function describeDiff([first, ...others]: readonly FieldDiff[]): string {
  if (!first) return 'no field differs'
  return others.length > 0 ? `${describeChange(first)}, and ${others.length} more` : describeChange(first)
}
