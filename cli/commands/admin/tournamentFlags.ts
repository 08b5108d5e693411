import type { Address, Hex } from 'viem'
import * as z from 'zod'
import { tidy } from '../../settingTypes.js'

// How the arguments of `admin create-tournament` are read from text. Their limits are the contract's to enforce.

/** Amounts are in whole tokens, and times in seconds. */
export type TournamentFlags = {
  game: string
  size: number
  minPlayers?: number
  token?: Address
  fee?: string
  stake?: string
  prizes?: number[]
  offering?: string
  clock?: number
  config?: Hex
  closesIn?: number
  showUp?: number
  matchTime?: number
}

const unitSeconds = [
  [/^(s|secs?|seconds?)?$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
] as const

function toSeconds(text: string): number {
  if (!/^(\d+|(\d+(\.\d+)?\s*[a-z]+\s*)+)$/.test(text)) return Number.NaN
  const parts = [...text.matchAll(/([\d.]+)\s*([a-z]*)/g)].map(
    ([, count, unit = '']) => Number(count) * (unitSeconds.find(([name]) => name.test(unit))?.[1] ?? Number.NaN),
  )
  return Math.round(parts.reduce((total, part) => total + part))
}

export const duration: z.ZodType<number, string> = z
  .string()
  .transform((text) => toSeconds(tidy(text).toLowerCase()))
  .refine((seconds) => seconds < 2 ** 32, 'must be seconds, or a time such as 90s, 10m, 1h30m or 2d')

/** Percentages, which become basis points. */
export const prizeTable: z.ZodType<number[], string> = z
  .string()
  .transform((text) => tidy(text).split(/\s*%?\s*[,/]\s*|\s*%\s*|\s+/))
  .transform((parts) => (parts.length > 1 && parts.at(-1) === '' ? parts.slice(0, -1) : parts))
  .refine(
    (parts) => parts.every((part) => /^\d+(\.\d{1,2})?$/.test(part) && Number(part) <= 100),
    'must be percentages from the first place down, with at most two decimals, such as 60,30,10',
  )
  .transform((parts) => parts.map((part) => Math.round(Number(part) * 100)))

/** `1,000` is a thousand to some and one to others, and is refused. */
export const tokenAmount: z.ZodType<string, string> = z
  .string()
  .transform((text) => tidy(text).replace(/(?<=\d)_(?=\d)/g, ''))
  .pipe(z.string().regex(/^(\d{1,78}(\.\d+)?|\.\d+)$/, 'must be an amount in whole tokens, such as 10 or 2.5'))

export const bytes: z.ZodType<Hex, string> = z
  .string()
  .transform((text) => tidy(text).toLowerCase().replace(/^0x/, ''))
  .pipe(z.string().regex(/^([0-9a-f]{2})*$/, 'must be bytes: 0x and pairs of hex digits'))
  .transform((digits): Hex => `0x${digits}`)
