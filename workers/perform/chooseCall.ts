import { type Address, keccak256, stringToHex } from 'viem'
import { viewAt } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { callOn } from '../../chain/hubAccess.js'
import { type Simulation, simulate } from '../../chain/transact.js'
import { printable } from '../../engine/printable.js'
import type { Action, Outcome } from '../duty.js'
import type { CallDuty } from '../send/packCalls.js'
import type { BudgetedCall } from '../send/priceCalls.js'
import { reserveFor } from '../tournaments/reserveFor.js'
import { explainRevert } from './explainRevert.js'
import type { OpenDuty } from './loadDuties.js'
import { type CallMaker, type HubCall, prepareCall } from './prepareCall.js'

export type Chooser = CallMaker & { rpc: Rpc }

/** An address to which nobody has the key. */
const STRANGER = `0x${keccak256(stringToHex('potkeeper.stranger')).slice(-40)}` as const

/** EIP-7825. */
const MAX_TRANSACTION_GAS = 2 ** 24

export const MOVED_ON = 'The lobby has moved on'

/** At a later step the chain might allow a skip that the policy would not, or a cancel of what has just started. */
export async function hasMovedOn({ rpc, hub, access }: Chooser, duty: CallDuty): Promise<boolean> {
  if (duty.step === undefined) return false
  const { phase, step = duty.step } = await access.readLobby(callOn(viewAt(rpc, 'latest'), hub), BigInt(duty.lobbyId))
  return Number(step) !== duty.step || phase !== (duty.phase ?? phase)
}

export function callDutyOf(
  { id, lobbyId, game, task: { step, phase, purse, tournamentId } }: OpenDuty,
  action: Action,
): CallDuty {
  return {
    id,
    lobbyId: String(lobbyId),
    game: game.address,
    purse,
    action,
    ...(step !== undefined && phase && { step, phase }),
    ...(tournamentId && { tournamentId }),
  }
}

/** The keeper's key may be a lobby's opener or admin, whose right to cancel is not the keeper's to use. */
async function simulateAction(rpc: Rpc, from: Address, action: Action, call: HubCall): Promise<Simulation> {
  const asStranger = action.kind === 'cancel' ? await simulate(rpc, STRANGER, call) : undefined
  return asStranger?.ok === false ? asStranger : simulate(rpc, from, call)
}

/**
 * The first of a duty's actions that a simulation allows `from` to send alone, or why there is none. Only a refusal by
 * the chain leads to the next action: at a provider's fault it throws, so that a start never turns into a cancel.
 */
export async function chooseCall(
  chooser: Chooser,
  duty: OpenDuty,
  { from, gasLimit }: { from: Address; gasLimit: number },
): Promise<BudgetedCall | Outcome> {
  const refused = { dutyId: duty.id, status: 'REFUSED', action: duty.task.actions[0] } as const
  const refusals = new Set<string>()
  let isAnothers = true
  for (const action of duty.task.actions) {
    const call = await prepareCall(chooser, duty.lobbyId, action)
    isAnothers &&= 'isAnothers' in call
    if ('reason' in call) {
      refusals.add(call.reason)
      continue
    }
    const simulation = await simulateAction(chooser.rpc, from, action, call)
    if (!simulation.ok) {
      const reason = explainRevert(simulation.data, simulation.message)
      // Falling through here would cancel a match whose randomness is one block away.
      if (reason.startsWith('BlockHashPending')) return { ...refused, action, reason, isRoutine: true }
      // These say that our log is wrong, which is no reason to score the seat zero.
      if (/^Wrong(Transcript|WordCount)\(/.test(reason)) return { ...refused, action, reason }
      refusals.add(reason)
      continue
    }
    // This is asked last, so that it also covers a step taken between two simulations.
    const callDuty = callDutyOf(duty, action)
    if (await hasMovedOn(chooser, callDuty)) return { ...refused, action, reason: MOVED_ON }
    const estimate = Number(simulation.estimate)
    // A node refuses a limit past these, so a call that only just fits goes with less to spare.
    const ceiling = estimate <= MAX_TRANSACTION_GAS ? Math.min(MAX_TRANSACTION_GAS, gasLimit) : gasLimit
    const gas = { gas: estimate, limit: Math.min(Number(simulation.gas) + reserveFor(action), ceiling) }
    return { ...call, ...gas, isBatched: false, duty: callDuty, budgets: duty.policy }
  }
  const reason = printable([...refusals].join('; '), 1000)
  return { ...refused, reason, ...(isAnothers && { status: 'LEFT', isWarnedOf: true }) }
}
