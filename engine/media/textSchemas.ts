import * as z from 'zod'

// These are functions so that a bundler can drop zod from a client that checks nothing.

/** Controls, broken surrogates, and what reorders the text around it. Right-to-left text needs only the marks. */
const forbidden = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u

/** Why a player must not be shown this text, if they must not. */
export function whyNotShowable(text: string): string | undefined {
  const found = forbidden.exec(text)
  if (!found) return undefined
  const code = found[0].charCodeAt(0)
  const what = code >= 0xd800 ? 'half a character' : code > 0xff ? 'a bidi override' : 'a control character'
  return `has ${what}, U+${code.toString(16).toUpperCase().padStart(4, '0')}, at character ${found.index + 1}`
}

/** Text that a player will see, which may be empty. */
export function showableText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `may have at most ${maxLength} characters`)
    .superRefine((text, ctx) => {
      const message = whyNotShowable(text)
      if (message) ctx.addIssue({ code: 'custom', message })
    })
}

export const filledText = (maxLength: number): z.ZodString => showableText(maxLength).regex(/\S/, 'is empty')

export const colour = (): z.ZodString =>
  z
    .string()
    .regex(/^#[0-9a-f]{6}$/i, 'must be a colour of the form #rrggbb')
    .toLowerCase()
