export type Results = {
  table(title: string, rows: Record<string, string | number>[]): void
  /** A figure that could not be worked out, as its peer did not run, is left out. */
  figure(name: string, value: number): void
  figures: Record<string, number>
}

const rounded = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(3)))

export function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2
}

/** Prints each table as Markdown, as it comes. */
export function createResults(): Results {
  const figures: Record<string, number> = {}
  const show = (value: string | number): string =>
    typeof value === 'string' ? value : Number.isNaN(value) ? '' : String(rounded(value))
  return {
    figures,
    figure(name, value) {
      if (Number.isFinite(value)) figures[name] = rounded(value)
    },
    table(title, rows) {
      const names = Object.keys(rows[0] ?? {})
      const lines = [names, names.map(() => '---'), ...rows.map((row) => Object.values(row).map(show))]
      const widths = names.map((_, column) => Math.max(...lines.map((line) => line[column]?.length ?? 0)))
      const text = lines.map(
        (line) => `| ${line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`,
      )
      console.log(`\n${title}\n\n${text.join('\n')}`)
    },
  }
}
