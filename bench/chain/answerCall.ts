import {
  decodeFunctionData,
  encodeAbiParameters,
  encodeFunctionResult,
  type Hex,
  parseAbi,
  parseAbiParameters,
} from 'viem'
import { bones, type LogTail, lobbyPhases, pvpLivenessAbi, waitKinds } from '../../engine/index.js'
import { START_BLOCK } from './layOutChain.js'

const views = parseAbi([
  'function logTail()',
  'function startBlock()',
  'function lobbyCount()',
  'function rules()',
  'function supportsInterface(bytes4)',
  'function symbol()',
  'function decimals()',
  'function liveness(uint8, bytes, bytes)',
  'function balanceOf(address)',
  'function getClaim(uint256, bytes32, bytes)',
])

const encode = (types: string, ...values: unknown[]): Hex => encodeAbiParameters(parseAbiParameters(types), values)

/** The views that Potkeeper calls while it syncs, with no EVM behind them. `undefined` is a revert. */
export function answerCall(data: Hex, tail: LogTail): Hex | undefined {
  const call = decodeFunctionData({ abi: views, data })
  switch (call.functionName) {
    case 'logTail':
      return encode('uint256, bytes24', tail.count, tail.digest)
    case 'startBlock':
      return encode('uint256', START_BLOCK)
    case 'lobbyCount':
      return encode('uint256', 0)
    case 'rules':
      return encode('string, uint16', 'bones', 1)
    case 'supportsInterface':
      return encode('bool', true)
    case 'symbol':
      return encode('string', 'POT')
    case 'decimals':
      return encode('uint8', 18)
    case 'liveness': {
      const [phase, config, state] = call.args
      const lobby = {
        phase: lobbyPhases[phase] ?? 'NONE',
        config: bones.codecs.config.decode(config),
        state: bones.codecs.state.decode(state),
      }
      const waits = bones
        .waits(lobby)
        .map((wait) => ({ ...wait, kind: (waitKinds as readonly string[]).indexOf(wait.kind) }))
      return encodeFunctionResult({ abi: pvpLivenessAbi, result: { supported: 7, waits } })
    }
    default:
      return undefined
  }
}
