import type { ComponentChildren, JSX } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { Empty } from './Card.js'

/** `number` is set to the right, and `prose` takes a whole line on a phone. A null cell is left out there. */
export type Column<Row> = { name: string; kind?: 'number' | 'prose'; cell(row: Row): ComponentChildren }

type Props<Row> = {
  name: string
  columns: readonly Column<Row>[]
  rows: readonly Row[]
  keyOf(row: Row): string | number
  empty: string
  isCurrent?(row: Row): boolean
  /** It scrolls within itself. */
  isLong?: boolean
}

/** A live update never takes the keyboard's place away: a row that has the focus stays until the focus leaves it. */
function useKeptFocus<Row>(rows: readonly Row[], keyOf: Props<Row>['keyOf'], frame: HTMLElement | null) {
  const last = useRef(rows)
  const active = document.activeElement
  const focused = active instanceof HTMLElement && frame?.contains(active) ? active : undefined
  const key = focused?.closest('tr')?.dataset.key
  const hasKey = (row: Row): boolean => String(keyOf(row)) === key
  const departed = rows.some(hasKey) ? undefined : last.current.find(hasKey)
  last.current = departed ? rows.toSpliced(last.current.indexOf(departed), 0, departed) : rows
  useLayoutEffect(() => {
    // A browser drops the focus of an element that is moved.
    if (focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true })
  })
  return { shown: last.current, departed }
}

export function Table<Row>({ name, columns, rows, keyOf, empty, isCurrent, isLong }: Props<Row>): JSX.Element {
  const frame = useRef<HTMLDivElement>(null)
  const [, redraw] = useState({})
  const { shown, departed } = useKeptFocus(rows, keyOf, frame.current)
  if (shown.length === 0) return <Empty>{empty}</Empty>
  const scrolls = isLong && ({ tabIndex: 0, role: 'group', 'aria-label': name } as const)
  // The new focus is known only after the event.
  const release = departed && (() => setTimeout(() => redraw({})))
  return (
    <div ref={frame} class={isLong ? 'table long' : 'table'} {...scrolls}>
      <table class={columns.length > 4 ? 'wide' : 'narrow'} aria-label={name} onFocusOut={release}>
        <thead>
          <tr>
            {columns.map(({ name, kind }) => (
              <th key={name} scope="col" class={kind}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={keyOf(row)} data-key={keyOf(row)} aria-current={isCurrent?.(row) || undefined}>
              {columns.map(({ name, kind, cell }, index) => (
                <td key={name} class={kind} data-name={name}>
                  {cell(row)}
                  {row === departed && index === 0 && <div class="muted">No longer in this list</div>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
