import type { Hex } from 'viem'

/** Whatever a contract returned may be nonsense. */
export function decodeOrNot<T>(result: Hex | undefined, decode: (data: Hex) => T): T | undefined {
  try {
    return result === undefined ? undefined : decode(result)
  } catch {
    return undefined
  }
}
