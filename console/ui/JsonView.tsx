import type { JSX } from 'preact'
import { counted, parseAddress, sentenceCase } from '../format/words.js'
import { Account } from './Account.js'

const MAX_ITEMS = 100
const MAX_DEPTH = 8
const MAX_CELL_LENGTH = 3
const CELL_COLOURS = 6

const isPlain = (value: unknown): boolean => typeof value !== 'object' || value === null
const isCell = (value: unknown): boolean => isPlain(value) && String(value ?? '').length <= MAX_CELL_LENGTH

function isGrid(rows: unknown[]): rows is unknown[][] {
  const isRow = (row: unknown): boolean => Array.isArray(row) && row.length <= MAX_ITEMS && row.every(isCell)
  return rows.length > 1 && rows.length <= MAX_ITEMS && rows.every(isRow) && rows.flat().length > 0
}

function Plain({ value }: { value: unknown }): JSX.Element {
  if (value === null || value === '') return <span class="muted">none</span>
  if (typeof value === 'boolean') return <span>{value ? 'yes' : 'no'}</span>
  const address = parseAddress(String(value))
  return address ? <Account address={address} /> : <bdi>{String(value)}</bdi>
}

/** Lists of short values are most often a board. Equal values share a colour. */
function Grid({ rows }: { rows: unknown[][] }): JSX.Element {
  const width = Math.max(...rows.map((row) => row.length))
  const values = [...new Set(rows.flat().filter((cell) => cell !== null && cell !== ''))].sort()
  const colourOf = (cell: unknown): string =>
    values.includes(cell) ? `seat-${values.indexOf(cell) % CELL_COLOURS}` : ''
  return (
    <table class="cells">
      <tbody>
        {rows.map((row, y) => (
          <tr key={y}>
            {Array.from({ length: width }, (_, x) => (
              <td key={x} class={colourOf(row[x])}>
                <bdi>{String(row[x] ?? '')}</bdi>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** Any JSON, laid out for reading. */
export function JsonView({ value, depth = 0 }: { value: unknown; depth?: number }): JSX.Element {
  if (isPlain(value)) return <Plain value={value} />
  const all = Object.entries(value as object)
  if (all.length === 0) return <Plain value={null} />
  if (depth >= MAX_DEPTH) return <span class="muted">{counted(all.length, 'more field')}</span>
  const entries = all.slice(0, MAX_ITEMS)
  const rest = all.length > MAX_ITEMS && (
    <span class="muted">and {counted(all.length - MAX_ITEMS, 'more', 'more')}</span>
  )
  if (Array.isArray(value) && isGrid(value)) return <Grid rows={value} />
  if (Array.isArray(value) && value.every(isPlain)) {
    return (
      <span class="row">
        {entries.map(([index, item]) => (
          <span key={index} class="chip">
            <Plain value={item} />
          </span>
        ))}
        {rest}
      </span>
    )
  }
  if (Array.isArray(value) && depth < 2 && !value.some((item) => isPlain(item) || Array.isArray(item))) {
    return (
      <div class="table-top">
        {entries.map(([index, item]) => (
          <div key={index} class="place">
            <strong>{index}</strong>
            <JsonView value={item} depth={depth + 1} />
          </div>
        ))}
        {rest}
      </div>
    )
  }
  return (
    <>
      <dl class="json">
        {entries.map(([name, item]) => (
          <div key={name} class={isPlain(item) ? '' : 'nested'}>
            <dt>
              <bdi>{sentenceCase(name)}</bdi>
            </dt>
            <dd>
              <JsonView value={item} depth={depth + 1} />
            </dd>
          </div>
        ))}
      </dl>
      {rest}
    </>
  )
}
