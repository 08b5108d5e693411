/**
 * Outside text made safe to store and show: control characters, bidi overrides and broken surrogates are dropped, and
 * it is cut to `limit` characters. PostgreSQL refuses a NUL, and a terminal obeys an escape.
 */
export function printable(text: string, limit: number): string {
  const clean = text.replace(/\s/g, ' ').replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '')
  return clean.length <= limit ? clean : Array.from(clean).slice(0, limit).join('')
}

/** One printable line about anything that was thrown. */
export function describeError(error: unknown): string {
  // A connection that fails on each of a host's addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return describeError(error.errors[0])
  return printable(error instanceof Error ? error.message : String(error), 600)
}
