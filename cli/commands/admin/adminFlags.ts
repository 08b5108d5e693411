import type { Address, Hex } from 'viem'
import * as z from 'zod'
import { address, tidy } from '../../settingTypes.js'

// How the arguments of `admin` are read from text.

export type AdminFlags = { calldata?: boolean; json?: boolean }

export const account: z.ZodType<Address, string> = address.refine(
  (text) => !/^0x0+$/.test(text),
  'must not be the zero address',
)

function toBasisPoints(text: string): number {
  const [, percent, decimals = ''] = /^(\d*)(?:\.(\d{1,2})0*)?\s*%$/.exec(text) ?? []
  if (percent || decimals) return Number(percent) * 100 + Number(decimals.padEnd(2, '0'))
  return Number(/^(\d+|\d{1,2}[,_]\d{3})\s*(bps?)?$/i.exec(text)?.[1]?.replace(/[,_]/, ''))
}

/** `250`, `250bps` or `2.5%`. A bare `2.5` could mean either, and is refused. */
export const basisPoints: z.ZodType<number, string> = z
  .string()
  .transform((text) => toBasisPoints(tidy(text)))
  .refine((bps) => bps <= 10_000, 'must be whole basis points or a percentage up to 100%, such as 250 or 2.5%')

export const uint256: z.ZodType<bigint, string> = z
  .string()
  .transform(tidy)
  .pipe(z.string().regex(/^(\d+(_\d+)*|0x[0-9a-f]+)$/i, 'must be a whole number'))
  .transform((text) => BigInt(text.replaceAll('_', '')))
  .refine((value) => value < 2n ** 256n, 'must be below 2^256')

export const bytes32: z.ZodType<Hex, string> = z
  .string()
  .transform(tidy)
  .pipe(z.string().regex(/^(0x)?[0-9a-f]{64}$/i, 'must be 0x and 64 hex digits'))
  .transform((text): Hex => `0x${text.slice(-64).toLowerCase()}`)

export type MinPot = { token: Address; amount: bigint }

export const minPot: z.ZodType<MinPot, string> = z
  .string()
  .transform((text) => {
    const [token = '', ...amount] = tidy(text).split('=')
    return { token: address.safeParse(token).data, amount: uint256.safeParse(amount.join('=')).data }
  })
  .pipe(
    z.custom<MinPot>(
      (parsed) => Object.values(Object(parsed)).every((part) => part !== undefined),
      "must be a token's address, then =, then a whole amount in its smallest unit",
    ),
  )
