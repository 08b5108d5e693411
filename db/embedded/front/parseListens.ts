/** A `LISTEN` or an `UNLISTEN`. No channel means all of them. */
export type ListenChange = { listen: boolean; channel: string | undefined }

const TOKEN = new RegExp(
  [
    /\s+|--[^\n\r]*|\/\*/,
    /[eE]'(?:[^'\\]+|\\[\s\S]|'')*'?/,
    /'[^']*'?/,
    /(?:"[^"]*"?)+/,
    /(\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$)[\s\S]*?(?:\1|$)/,
    /[\w\x80-\uffff][\w$\x80-\uffff]*/,
    /[\s\S]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
)
const MAX_NAME_BYTES = 63

type Token = { text: string; start: number }

/**
 * Finds the `LISTEN` and `UNLISTEN` statements in `sql`, as Postgres cannot say which client asked for a channel.
 * In the text that it returns each `UNLISTEN` names an unused channel, so that the shared session keeps listening.
 *
 * @example
 * parseListens('unlisten Jobs') // { changes: [{ listen: false, channel: 'jobs' }], sql: 'unlisten " "' }
 */
export function parseListens(sql: string): { changes: ListenChange[]; sql: string } {
  const changes: ListenChange[] = []
  let rewritten = ''
  let copied = 0
  for (const [verb, name, more] of statementOpenings(sql)) {
    if (!verb || !name || more || !/^(un)?listen$/i.test(verb.text)) continue
    const listen = verb.text.toLowerCase() === 'listen'
    changes.push({ listen, channel: name.text === '*' ? undefined : channelName(name.text) })
    if (listen) continue
    rewritten += `${sql.slice(copied, name.start)}" "`
    copied = name.start + name.text.length
  }
  return { changes, sql: rewritten + sql.slice(copied) }
}

/** The first three tokens of each statement. */
function* statementOpenings(sql: string): Generator<Token[]> {
  let opening: Token[] = []
  for (let start = 0; start < sql.length; ) {
    TOKEN.lastIndex = start
    const [text] = TOKEN.exec(sql) as RegExpExecArray
    if (text === ';') {
      yield opening
      opening = []
    } else if (opening.length < 3 && !/^(\s|--|\/\*)/.test(text)) opening.push({ text, start })
    start = text === '/*' ? endOfComment(sql, start) : start + text.length
  }
  yield opening
}

/** Block comments nest. */
function endOfComment(sql: string, start: number): number {
  let depth = 0
  for (const { 0: mark, index } of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1
    if (depth === 0) return start + index + mark.length
  }
  return sql.length
}

/** As Postgres reads a name: only ASCII letters fold, and a long one is cut between characters. */
function channelName(token: string): string {
  const name = token.startsWith('"')
    ? token.slice(1, -1).replaceAll('""', '"')
    : token.replace(/[A-Z]/g, (letter) => letter.toLowerCase())
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES)).read)
}
