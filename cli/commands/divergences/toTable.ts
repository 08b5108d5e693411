import { printable } from '../../../engine/printable.js'

/** The rows under their names, in columns as wide as their widest cells. */
export async function* toTable(rows: AsyncIterable<object>): AsyncGenerator<string> {
  const lines: string[][] = []
  for await (const row of rows) {
    if (lines.length === 0) lines.push(Object.keys(row).map((key) => key.replace(/[A-Z]/g, ' $&').toLowerCase()))
    lines.push(Object.values(row).map((value) => printable(String(value ?? '-'), 400)))
  }
  if (!lines[0]) yield 'No divergences.\n'
  const widths = lines[0]?.map((_, column) =>
    lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0),
  )
  for (const line of lines) {
    const cells = line.map((cell, column) => cell.padEnd(widths?.[column] ?? 0))
    yield `${cells.join('  ').trimEnd()}\n`
  }
}
