import { fitsInt8 } from '../fitsInt8.js'
import { refusal } from '../refusal.js'
import type { KeyColumn } from './list.js'

const isValid = {
  int8: (text: string) => /^\d{1,19}$/.test(text) && fitsInt8(BigInt(text)),
  numeric: (text: string) => /^\d{1,80}$/.test(text),
  text: (text: string) => /^\w+$/.test(text),
}

/** The cursor of a row. `scope` names its list, so that no other list takes it. */
export function encodeCursor<Row>(scope: string, key: KeyColumn<Row>[], row: Row): string {
  return Buffer.from([scope, ...key.map(({ column }) => row[column])].join(':')).toString('base64url')
}

/** The key of the row that a cursor came from. Refuses one that this list could not have given. */
export function decodeCursor<Row>(scope: string, key: KeyColumn<Row>[], cursor: string): string[] {
  const bytes = Buffer.from(cursor, 'base64url')
  const [origin, ...values] = bytes.toString().split(':')
  // Buffer skips what is not base64, which would let a mangled cursor pass.
  const isIntact = bytes.toString('base64url') === cursor
  const fitsKey = values.length === key.length && key.every(({ type }, i) => isValid[type](values[i] ?? ''))
  if (isIntact && origin === scope && fitsKey) return values
  throw refusal(
    'BAD_CURSOR',
    `\`after\` is not a cursor of ${scope}. Pass an endCursor from the same list in the same order, or leave it out.`,
  )
}
