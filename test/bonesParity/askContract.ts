import { decodeFunctionResult, encodeFunctionData, toHex } from 'viem'
import { isExecutionFailure } from '../../chain/rpcErrors.js'
import { bonesAbi, decodeLivenessStatus, lobbyPhases } from '../../engine/index.js'

const lowerCase = (address) => address.toLowerCase()

/** What a call returns in a block with this timestamp; `null` if it reverts. */
export async function callAt(chain, call, time) {
  try {
    return await chain.rpc.request('eth_call', [call, 'latest', {}, { time: toHex(time) }])
  } catch (error) {
    if (isExecutionFailure(error)) return null
    throw error
  }
}

/** A lobby as Solidity's `LobbyContext`. */
export function contextOf({
  id,
  key,
  opener,
  token,
  pot,
  participantCount,
  contributionCount,
  feeBps,
  step,
  phase,
  config,
  gameState,
}) {
  const counts = { participantCount: BigInt(participantCount), contributionCount: BigInt(contributionCount) }
  return {
    lobbyId: id,
    lobbyKey: key,
    opener,
    token,
    pot,
    ...counts,
    protocolFeeBps: feeBps,
    step,
    phase: lobbyPhases.indexOf(phase),
    config,
    gameState,
  }
}

function argumentsOf({ hook, lobby, actor, stake, claimId, data }) {
  const ctx = contextOf(lobby)
  if (hook === 'liveness') return [ctx.phase, ctx.config, ctx.gameState]
  if (hook === 'onRandomness') return [ctx, data]
  if (hook === 'getClaim') return [ctx, claimId, data]
  if (hook !== 'onEntry') return [ctx, actor, data]
  const joined = lobby.gameState.includes(actor.slice(2))
  const totalStake = joined ? lobby.pot / ctx.participantCount : 0n
  return [ctx, { joined, totalStake, contributionCount: joined ? 1n : 0n }, actor, stake, data]
}

function readAnswer(hook, data) {
  if (hook === 'liveness') return decodeLivenessStatus(data).waits
  const result = decodeFunctionResult({ abi: bonesAbi, functionName: hook, data })
  if (hook === 'canCancel') return result || null
  if (hook === 'getClaim')
    return result.valid ? { recipient: lowerCase(result.recipient), amount: result.amount } : null
  const { newGameState: gameState, nextPhase, requestRandomnessNow, recipients, ...rest } = result
  if (nextPhase === undefined) return { gameState, ...rest }
  const phase = lobbyPhases[nextPhase]
  if (requestRandomnessNow !== (phase === 'WAITING_RANDOMNESS'))
    throw new Error(`requestRandomnessNow does not fit ${phase}.`)
  return { gameState, phase, recipients: recipients.map(lowerCase) }
}

/** A game contract's answer to a call, in the shape of `askEngine`'s. */
export async function askContract(chain, game, call) {
  const data = encodeFunctionData({ abi: bonesAbi, functionName: call.hook, args: argumentsOf(call) })
  const result = await callAt(chain, { from: chain.hub, to: game, data }, call.time)
  return result && readAnswer(call.hook, result)
}
