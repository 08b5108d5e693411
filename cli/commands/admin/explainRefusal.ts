import { decodeErrorResult, type Hex } from 'viem'
import { lowerCase } from '../../../chain/addresses.js'
import { decodeOrNot } from '../../../chain/decodeOrNot.js'
import { pvpHubAbi } from '../../../engine/index.js'
import { printable } from '../../../engine/printable.js'
import { SetupError } from '../../../engine/setupError.js'
import { explainTerms } from './explainTerms.js'
import { showRate } from './showRate.js'

/** A failed simulation in words. What the caller can put right is a `SetupError`. */
export function explainRefusal(
  action: string,
  chainId: number,
  { data, message }: { data: Hex | undefined; message: string },
): Error {
  const ofTerms = explainTerms(data)
  if (ofTerms) return new SetupError(`The contract refuses to ${action}: ${ofTerms}.`)
  const error = decodeOrNot(data, (data) => decodeErrorResult({ abi: pvpHubAbi, data }))
  const wrong = (reason: string): Error => new SetupError(`The hub refuses to ${action}: ${reason}.`)
  switch (error?.errorName) {
    case 'NotAContract':
      return wrong(`${lowerCase(error.args[0])} has no code on chain ${chainId}`)
    case 'FeeTooHigh':
      return wrong(`that is too high, as the most is ${showRate(error.args[1])}`)
    case 'SplitExceedsFee':
      return wrong(`they add up to ${showRate(error.args[0])}, which is more than the whole fee`)
    default: {
      const reason = error ? `${error.errorName}(${error.args?.join(', ') ?? ''})` : message
      return new Error(`The chain refuses to ${action}, so nothing was sent: ${printable(reason, 400)}`)
    }
  }
}
