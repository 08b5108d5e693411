import {
  type AbiFunction,
  decodeAbiParameters,
  encodeAbiParameters,
  type Hex,
  toFunctionSelector,
  zeroHash,
} from 'viem'
import { solidityContext } from '../../engine/game/solidityContext.js'
import {
  accept,
  decodeLivenessStatus,
  lobbyPhases,
  pvpGameAbi,
  pvpLivenessAbi,
  reject,
  type StepPhase,
  type Verdict,
} from '../../engine/index.js'
import type { Answer } from '../play/askEngine.js'
import type { Call, Position } from '../play/position.js'

// viem would hash the signature anew for each of a million calls.
const functions = Object.fromEntries(
  [...pvpGameAbi, ...pvpLivenessAbi].map((item) => [item.name, { ...item, selector: toFunctionSelector(item) }]),
) as Record<string, unknown> as Record<Call['hook'], AbiFunction & { selector: Hex }>

function argumentsOf({ lobby, ledger }: Position, call: Call): unknown[] {
  const { hook, actor, data, stake = 0n, claimId = zeroHash, config = lobby.config } = call
  const ctx = solidityContext({ ...lobby, config })
  if (hook === 'liveness') return [ctx.phase, config, lobby.gameState]
  if (hook === 'onRandomness') return [ctx, data]
  if (hook === 'getClaim') return [ctx, claimId, data]
  return hook === 'onEntry' ? [ctx, ledger.getParticipantContext(actor), actor, stake, data] : [ctx, actor, data]
}

/** What the hub would send to the game. */
export function encodeHookCall(position: Position, call: Call): Hex {
  const { selector, inputs } = functions[call.hook]
  return `${selector}${encodeAbiParameters(inputs, argumentsOf(position, call)).slice(2)}`
}

type Result = Answer & { newGameState: Hex; nextPhase?: number; requestRandomnessNow?: boolean; valid?: boolean }

/** What a hook returned, in the shape of the engine's answer. It throws for bytes that are no such result. */
export function decodeHookResult(hook: Call['hook'], data: Hex): Verdict<Answer> {
  if (hook === 'liveness') return accept({ waits: decodeLivenessStatus(data).waits })
  const [result] = decodeAbiParameters(functions[hook].outputs, data)
  if (hook === 'canCancel') return result ? accept({}) : reject('canCancel is false.')
  const { newGameState: gameState, nextPhase, requestRandomnessNow, valid, ...rest } = result as Result
  if (hook === 'getClaim') return valid ? accept(rest) : reject('Its quote is not valid.')
  if (nextPhase === undefined) return accept({ gameState, ...rest })
  const phase = lobbyPhases[nextPhase] as StepPhase
  return requestRandomnessNow === (phase === 'WAITING_RANDOMNESS')
    ? accept({ gameState, phase, ...rest })
    : reject(`The hub reverts, as requestRandomnessNow is ${requestRandomnessNow} on the way to ${phase}.`)
}
