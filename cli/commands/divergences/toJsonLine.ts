const withDecimals = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value)

/** One line of JSON, `{"<name>":[…]}`, a row at a time. */
export async function* toJsonLine(name: string, rows: AsyncIterable<object>): AsyncGenerator<string> {
  let separator = ''
  yield `{"${name}":[`
  for await (const row of rows) {
    yield separator + JSON.stringify(row, withDecimals)
    separator = ','
  }
  yield ']}\n'
}
