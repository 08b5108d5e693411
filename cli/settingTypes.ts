import proxyAddr from 'proxy-addr'
import type { Address, Hex } from 'viem'
import * as z from 'zod'

// How each kind of setting is read from text. A message follows the setting's name, and never repeats its value.

const SECP256K1_ORDER = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n
export const MAX_LIST_LENGTH = 32

/** Drops stray spaces and one pair of quotes, which `docker --env-file` and copying both leave behind. */
export const tidy = (text: string): string =>
  text
    .trim()
    .replace(/^(["'`])(.*)\1$/s, '$2')
    .trim()

const hex = (digits: number, message: string): z.ZodType<Hex, string> =>
  z
    .string()
    .transform(tidy)
    .refine((text) => new RegExp(`^(0x)?[0-9a-f]{${digits}}$`, 'i').test(text), message)
    .transform((text): Hex => `0x${text.slice(-digits).toLowerCase()}`)

export const address: z.ZodType<Address, string> = hex(40, 'must be an address: 0x and 40 hex digits')

export const secretKey = hex(64, 'must be a key: 0x and 64 hex digits').pipe(
  z.custom<Hex>((key) => BigInt(key as Hex) > 0n && BigInt(key as Hex) < SECP256K1_ORDER, 'is not a valid key'),
)

export const integer = (min: number, max: number): z.ZodType<number, string> =>
  z
    .string()
    .transform((text) =>
      /^(\d+|\d{1,3}([,_ ]\d{3})+|0x[0-9a-f]+)$/i.test(tidy(text))
        ? Number(tidy(text).replace(/[,_ ]/g, ''))
        : Number.NaN,
    )
    .refine((value) => value >= min && value <= max, `must be a whole number from ${min} to ${max}`)

export const url = (...schemes: string[]): z.ZodType<string, string> =>
  z
    .string()
    .transform(tidy)
    .refine(
      (text) => URL.canParse(text) && schemes.some((scheme) => text.toLowerCase().startsWith(`${scheme}://`)),
      `must be a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
    )
    .transform((text) => text.replace(/^\w+/, (scheme) => scheme.toLowerCase()))

export const oneOf = <const Name extends string>(names: readonly Name[]): z.ZodType<Name, string> =>
  z
    .string()
    .transform((text) => tidy(text).toLowerCase())
    .pipe(z.enum(names, `must be one of ${names.join(', ')}`))

/** Separated by commas, spaces or lines. A repeat counts once. */
export const listOf = <Item>(item: z.ZodType<Item, string>): z.ZodType<Item[], string> =>
  z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item).min(1, 'is empty').max(MAX_LIST_LENGTH, `may have at most ${MAX_LIST_LENGTH} entries`))
    .transform((items) => [...new Set(items)])

/** As a browser sends it: in lower case, with no default port and no slash. `*` stands for all. */
export const origin: z.ZodType<string, string> = z
  .string()
  .transform((text) => text.replace(/["'`]/g, '').toLowerCase())
  .refine(
    (text) => text === '*' || (/^[a-z][\w+.-]*:\/\/[^/?#*@]+\/?$/.test(text) && URL.canParse(text)),
    'must be * or an origin with no path or wildcard, such as https://game.example',
  )
  .transform((text) => (text === '*' ? text : `${new URL(text).protocol}//${new URL(text).host}`))

function isSubnet(text: string): boolean {
  try {
    // It would read a bare number as an address.
    return /\D/.test(text) && Boolean(proxyAddr.compile(text))
  } catch {
    return false
  }
}

/** How many proxies there are, or their addresses and subnets. */
export const proxies: z.ZodType<number | string[], string> = listOf(
  z.string().transform((text) => tidy(text).toLowerCase()),
)
  .transform((entries) => (/^\d{1,2}$/.test(entries.join()) ? Number(entries[0]) : entries))
  .refine(
    (value) => typeof value === 'number' || value.every(isSubnet),
    'must be the number of proxies, or a list of their addresses, subnets, `loopback`, `linklocal` or `uniquelocal`',
  )
