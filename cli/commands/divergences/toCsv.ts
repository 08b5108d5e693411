import type { Transform } from 'node:stream'
import { stringify } from 'csv-stringify'

/** Excel holds 32,767 characters in a cell, and spills the rest into new rows. */
const MAX_CELL_LENGTH = 32_000

/** From twelve digits, a spreadsheet shows a number with an exponent, and saves it rounded. */
const survives = /^(0|-?[1-9]\d{0,10}|0x[0-9a-f]*)$/

/** An apostrophe keeps a spreadsheet from taking text for a number or a date, or trimming it down to a formula. */
function asText(text: string): string {
  const cell = text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)}…` : text
  return /^[\s\d.(-]/.test(cell) && !survives.test(cell) ? `'${cell}` : cell
}

/** Turns rows into CSV that a spreadsheet neither runs nor rounds. */
export function toCsv(columns: readonly string[]): Transform {
  return stringify({
    columns: columns.map((key) => ({ key, header: key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) })),
    header: true,
    bom: true,
    escape_formulas: true,
    quoted_match: /[;\t\r]/,
    cast: {
      string: asText,
      bigint: (value) => asText(String(value)),
      number: (value) => asText(String(value)),
      boolean: String,
      date: (value) => value.toISOString(),
      object: (value) => asText(JSON.stringify(value)),
    },
  })
}
