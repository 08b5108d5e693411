import type * as z from 'zod'
import { printable } from '../printable.js'

const kinds: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
}

/** Ends a sentence that starts with the value's path. A schema's own message wins. */
const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is missing'
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${kinds[issue.expected] ?? issue.expected}`
    case 'invalid_value':
      return `must be ${issue.values.join(' or ')}`
    case 'unrecognized_keys':
      return `has no place for ${issue.keys.map((key) => `"${key}"`).join(', ')}`
    case 'too_small':
      return issue.origin === 'array' || issue.origin === 'string' ? 'is empty' : `must be at least ${issue.minimum}`
    case 'too_big':
      if (issue.origin === 'array') return `may have at most ${issue.maximum} entries`
      if (issue.origin === 'string') return `may have at most ${issue.maximum} characters`
      return `must be at most ${issue.maximum}`
    default:
      return undefined
  }
}

/** Parses a value, or lists all that is wrong with it as `path: cause`. `whole` is what to call the value itself. */
export function listProblems<Data>(
  schema: z.ZodType<Data>,
  value: unknown,
  whole: string,
): { data?: Data; problems: string[] } {
  const { data, error } = schema.safeParse(value, { error: wording })
  const lines = error?.issues.map(({ path, message }) => `${path.map(String).join('.') || whole}: ${message}`)
  return { data, problems: (lines ?? []).map((line) => printable(line, 400)) }
}
