import { decodeErrorResult, type Hex } from 'viem'
import {
  blsRandomnessAbi,
  bonesAbi,
  delveAbi,
  jackpotAbi,
  pushflipAbi,
  pvpHubAbi,
  rpsAbi,
  tournamentsAbi,
} from '../../engine/index.js'
import { printable } from '../../engine/printable.js'

const knownErrors = [
  ...pvpHubAbi,
  ...blsRandomnessAbi,
  ...bonesAbi,
  ...rpsAbi,
  ...jackpotAbi,
  ...delveAbi,
  ...pushflipAbi,
  ...tournamentsAbi,
].filter((item) => item.type === 'error')

/** What a call reverted with, by its name if it is an error of ours, and else `otherwise`. */
export function explainRevert(data: Hex | undefined, otherwise: string): string {
  try {
    const { errorName, args = [] } = decodeErrorResult({ abi: knownErrors, data: data ?? '0x' })
    return printable(`${errorName}(${args.join(', ')})`, 300)
  } catch {
    return otherwise
  }
}
