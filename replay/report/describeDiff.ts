import type { DivergencePlace, FieldDiff, Json } from '../../engine/index.js'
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

/** Such as `seat 1, packet 3, instruction 2 (opcode 2, operand 24)`. Empty outside a transcript. */
export function describePlace({ seat, packet, instruction, opcode, operand }: Partial<DivergencePlace>): string {
  const known = Object.entries({ seat, packet, instruction }).filter(([, value]) => typeof value === 'number')
  const place = known.map(([name, value]) => `${name} ${value}`).join(', ')
  return typeof opcode === 'number' ? `${place} (opcode ${opcode}, operand ${operand})` : place
}

/** Where it lies in a transcript, if it does, and what differs. */
export function describeDivergence(divergence: Partial<DivergencePlace> & { diff: readonly FieldDiff[] }): string {
  return [describePlace(divergence), describeDiff(divergence.diff)].filter(Boolean).join(': ')
}

/** The first field that differs, and how many more do. */
export function describeDiff([first, ...others]: readonly FieldDiff[]): string {
  if (!first) return 'no field differs'
  return others.length > 0 ? `${describeChange(first)}, and ${others.length} more` : describeChange(first)
}
