import { InvalidArgumentError } from 'commander'
import type { z } from 'zod'

/** A kind of setting, as commander's parser of a flag or an argument. */
export const flag =
  <Value>(type: z.ZodType<Value, string>) =>
  (text: string): Value => {
    const { data, error } = type.safeParse(text)
    if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message}.`)
    return data
  }
