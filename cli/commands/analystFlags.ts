import * as z from 'zod'
import { address, tidy } from '../settingTypes.js'

// How the flags of `replay` and `divergences` are read from text.

/** The rows of a table, unless `--limit` says otherwise. */
export const TABLE_ROWS = 50

const MAX_ID = 2n ** 63n - 1n

const idOf = (noun: string): z.ZodType<bigint, string> =>
  z
    .string()
    .transform((text) => tidy(text).replace(/^#/, ''))
    .pipe(
      z.string().regex(/^(\d+|\d{1,3}([,_]\d{3})+|0x[0-9a-f]+)$/i, `must be a ${noun}’s id, which is a whole number`),
    )
    .transform((text) => BigInt(text.replace(/[,_]/g, '')))
    .refine((id) => id <= MAX_ID, `must be a ${noun}’s id, which is below 2^63`)

export const lobbyId: z.ZodType<bigint, string> = idOf('lobby')
export const tournamentId: z.ZodType<bigint, string> = idOf('tournament')

export const shortText: z.ZodType<string, string> = z
  .string()
  .transform(tidy)
  .refine(({ length }) => length > 0 && length <= 200, 'must have 1 to 200 characters')

/** An address, in lower case, or a rules id. */
export const gameName: z.ZodType<string, string> = shortText
  .refine((text) => !/^0x/i.test(text) || address.safeParse(text).success, 'must be a whole address, or a rules id')
  .transform((text) => address.safeParse(text).data ?? text)

/** `boards[0][]` is `boards.0.*`. */
export const fieldPath: z.ZodType<string, string> = shortText.transform((text) =>
  text.replace(/\[(\d*|\*)\]/g, (_, index) => `.${index || '*'}`),
)
