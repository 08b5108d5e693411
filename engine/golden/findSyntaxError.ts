import { printable } from '../printable.js'

export type SyntaxProblem = { line: number; column: number; cause: string }

type Expected = 'value' | 'firstItem' | 'key' | 'firstKey' | 'colon' | 'next'

function isScalar(token: string): boolean {
  try {
    JSON.parse(token)
    return true
  } catch {
    return false
  }
}

/** What may follow `token`, or `undefined` if it is out of place. It keeps `closers`, the brackets that are owed. */
function afterToken(token: string, expected: Expected, closers: string[]): Expected | undefined {
  const mayClose = expected === 'next' || expected === 'firstItem' || expected === 'firstKey'
  if (mayClose && token === closers.at(-1)) {
    closers.pop()
    return 'next'
  }
  if (expected === 'colon') return token === ':' ? 'value' : undefined
  if (expected === 'key' || expected === 'firstKey') return token[0] === '"' && isScalar(token) ? 'colon' : undefined
  if (expected === 'next') {
    if (token !== ',' || closers.length === 0) return undefined
    return closers.at(-1) === '}' ? 'key' : 'value'
  }
  if (token !== '{' && token !== '[') return isScalar(token) ? 'next' : undefined
  closers.push(token === '{' ? '}' : ']')
  return token === '{' ? 'firstKey' : 'firstItem'
}

function inWords(expected: Expected, closer: string | undefined): string {
  if (expected === 'next') return closer ? `a comma or ${closer}` : 'the end of the file'
  if (expected === 'colon') return 'a colon'
  return expected === 'key' || expected === 'firstKey' ? 'a name in double quotes' : 'a value'
}

/** Where text that `JSON.parse` has refused goes wrong. Its own message differs by runtime, and often names no place. */
export function findSyntaxError(text: string): SyntaxProblem {
  const tokens = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[\w.+-]+|[^ \t\r\n]/gu
  const closers: string[] = []
  let expected: Expected = 'value'
  const problem = (offset: number, found: string): SyntaxProblem => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/)
    const cause = `expected ${inWords(expected, closers.at(-1))}, and found ${found}`
    return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1, cause }
  }
  for (const { 0: token, index } of text.matchAll(tokens)) {
    const next = afterToken(token, expected, closers)
    if (!next) return problem(index, printable(token, 40).trim() || 'an invisible character')
    expected = next
  }
  return problem(text.length, 'the end of the file')
}
