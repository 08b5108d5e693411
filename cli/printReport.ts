/** A report as one line of JSON, with amounts and block numbers as decimal strings. */
export function printJson(report: object): void {
  console.log(JSON.stringify(report, (_, value) => (typeof value === 'bigint' ? String(value) : value)))
}

/** Labelled lines, with their values in a column. */
export function printLines(lines: readonly (readonly [label: string, value: string])[]): void {
  const width = Math.max(...lines.map(([label]) => label.length))
  console.log(lines.map(([label, value]) => `${label.padEnd(width)}  ${value}`).join('\n'))
}
