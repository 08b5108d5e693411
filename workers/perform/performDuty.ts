import { decodeErrorResult, type Hex, keccak256, stringToHex } from 'viem'
import { viewAt } from '../../chain/callView.js'
import { callOn } from '../../chain/hubAccess.js'
import { type Call, isPending, isUnfunded, simulate, waitForReceipt } from '../../chain/transact.js'
import { blsRandomnessAbi, bonesAbi, jackpotAbi, pvpHubAbi, rpsAbi } from '../../engine/index.js'
import { describeError, printable } from '../../engine/printable.js'
import type { Action, Duty } from '../duty.js'
import { BroadcastUnanswered, type Sender } from './createSender.js'
import { type CallMaker, NO_RANDOMNESS_KEY, prepareCall } from './prepareCall.js'

export type Outcome = {
  /** `REFUSED` cost nothing. `FAILED` is a fault of the provider or the key, or a transaction that reverted. */
  status: 'DONE' | 'REFUSED' | 'FAILED'
  action: Action | undefined
  reason?: string
  transactionHash?: Hex
  gasUsed?: bigint
  /** The next block will cure it, so it is not backed off. */
  isEarly?: boolean
  /** Its cause is a key, which has a warning of its own. */
  isKeyProblem?: boolean
}

export type Performer = CallMaker & { senders: readonly Sender[]; receiptTimeoutMs: number; signal: AbortSignal }

/** An address to which nobody has the key. */
const STRANGER = `0x${keccak256(stringToHex('potkeeper.stranger')).slice(-40)}` as const

const knownErrors = [...pvpHubAbi, ...blsRandomnessAbi, ...bonesAbi, ...rpsAbi, ...jackpotAbi].filter(
  (item) => item.type === 'error',
)

function explain({ data, message }: { data: Hex | undefined; message: string }): string {
  try {
    const { errorName, args = [] } = decodeErrorResult({ abi: knownErrors, data: data ?? '0x' })
    return printable(`${errorName}(${args.join(', ')})`, 300)
  } catch {
    return message
  }
}

async function hasMovedOn({ rpc, hub, access }: Performer, duty: Duty): Promise<boolean> {
  if (duty.step === undefined) return false
  const { phase, step = duty.step } = await access.readLobby(callOn(viewAt(rpc, 'latest'), hub), BigInt(duty.lobbyId))
  return Number(step) !== duty.step || phase !== (duty.phase ?? phase)
}

/** The first of a duty's actions that a simulation allows, or why there is none. It throws at a provider's fault. */
async function chooseCall(
  performer: Performer,
  duty: Duty,
  sender: Sender,
): Promise<{ action: Action; call: Call; gas: bigint } | Outcome> {
  const { rpc } = performer
  const lobbyId = BigInt(duty.lobbyId)
  const refusals = new Set<string>()
  for (const action of duty.actions) {
    const call = await prepareCall(performer, lobbyId, action)
    if (typeof call === 'string') {
      refusals.add(call)
      continue
    }
    // The keeper's key may be a lobby's opener or admin, whose right to cancel is not the keeper's to use.
    const asStranger = action.kind === 'cancel' ? await simulate(rpc, STRANGER, call) : undefined
    const simulation = asStranger?.ok === false ? asStranger : await simulate(rpc, sender.address, call)
    if (!simulation.ok) {
      const reason = explain(simulation)
      // Falling through here would cancel a match whose randomness is one block away.
      if (reason.startsWith('BlockHashPending')) return { status: 'REFUSED', action, reason, isEarly: true }
      refusals.add(reason)
      continue
    }
    // At a later step the chain might allow a skip that the policy would not, or a cancel of what has just started.
    // This is asked last, so that it also covers a step taken between two simulations.
    if (await hasMovedOn(performer, duty)) return { status: 'REFUSED', action, reason: 'The lobby has moved on' }
    return { action, call, gas: simulation.gas }
  }
  const reason = printable([...refusals].join('; '), 1000)
  return { status: 'REFUSED', action: duty.actions[0], reason, isKeyProblem: refusals.has(NO_RANDOMNESS_KEY) }
}

async function performAs(performer: Performer, duty: Duty, sender: Sender, sent: readonly Hex[]): Promise<Outcome> {
  const { rpc, receiptTimeoutMs: timeoutMs, warnOnce, signal } = performer
  const outcome: Outcome = { status: 'FAILED', action: duty.actions[0] }
  try {
    // A simulation cannot be trusted to see these: not every node runs its pool into the pending block.
    for (const hash of sent) {
      if (await isPending(rpc, hash)) return { ...outcome, reason: `Transaction ${hash} is still pending` }
    }
    const choice = await chooseCall(performer, duty, sender)
    if ('status' in choice) return choice
    outcome.action = choice.action
    outcome.transactionHash = await sender.send(choice.call, choice.gas)
    const { succeeded, gasUsed } = await waitForReceipt(rpc, outcome.transactionHash, { timeoutMs, signal })
    if (succeeded) return { ...outcome, status: 'DONE', gasUsed }
    return { ...outcome, gasUsed, reason: 'It reverted when mined: someone else may have acted first' }
  } catch (error) {
    // Only a refusal by the chain leads to the next action. A fault must not turn a start into a cancel.
    if (error instanceof BroadcastUnanswered) outcome.transactionHash = error.hash
    if (!isUnfunded(error)) return { ...outcome, reason: describeError(error) }
    const reason = `The keeper's key ${sender.address} cannot pay for gas`
    warnOnce(`${reason}. Send that address some of the chain's own currency.`)
    return { ...outcome, reason, isKeyProblem: true }
  }
}

/**
 * Sends the first of a duty's actions that a simulation allows, and waits for it to be mined. It sends nothing while
 * one of `sent` is pending. A key that cannot pay hands the duty to the next. It never throws.
 */
export async function performDuty(performer: Performer, duty: Duty, sent: readonly Hex[]): Promise<Outcome> {
  const { senders } = performer
  const first = Number(BigInt(duty.lobbyId) % BigInt(senders.length))
  for (let tried = 1; ; tried++) {
    const outcome = await performAs(performer, duty, senders[(first + tried - 1) % senders.length] as Sender, sent)
    if (outcome.status !== 'FAILED' || !outcome.isKeyProblem || tried === senders.length) return outcome
  }
}
