import { decodeErrorResult, type Hex } from 'viem'
import { readHub } from '../../chain/hubViews.js'
import { simulate, waitForReceipt } from '../../chain/transact.js'
import { blsRandomnessAbi, bonesAbi, pvpHubAbi } from '../../engine/index.js'
import { describeError, printable } from '../../engine/printable.js'
import type { Action, Duty } from '../duty.js'
import type { Sender } from './createSender.js'
import { type CallMaker, prepareCall } from './prepareCall.js'

export type Outcome = {
  /** `REFUSED` cost nothing. `FAILED` is a fault of the provider or the key, or a transaction that reverted. */
  status: 'DONE' | 'REFUSED' | 'FAILED'
  action: Action | undefined
  reason?: string
  transactionHash?: Hex
  gasUsed?: bigint
  /** The next block will cure it, so it is not backed off. */
  isEarly?: boolean
}

export type Performer = CallMaker & { senders: readonly Sender[]; signal: AbortSignal }

export const RECEIPT_TIMEOUT_MS = 120_000
const knownErrors = [...pvpHubAbi, ...blsRandomnessAbi, ...bonesAbi].filter((item) => item.type === 'error')

function explain({ data, message }: { data: Hex | undefined; message: string }): string {
  try {
    const { errorName, args = [] } = decodeErrorResult({ abi: knownErrors, data: data ?? '0x' })
    return printable(`${errorName}(${args.join(', ')})`, 300)
  } catch {
    return message
  }
}

/** Sends the first of a duty's actions that a simulation allows, and waits for it to be mined. It never throws. */
export async function performDuty(performer: Performer, duty: Duty): Promise<Outcome> {
  const { rpc, hub, senders, signal } = performer
  const lobbyId = BigInt(duty.lobbyId)
  const sender = senders[Number(lobbyId % BigInt(senders.length))] as Sender
  const outcome: Outcome = { status: 'REFUSED', action: duty.actions[0] }
  const refusals: string[] = []

  try {
    // The chain might allow the same skip at a later step, where the policy would not.
    if (
      duty.step !== undefined &&
      (await readHub(rpc, { hub, at: 'latest' }, 'getLobby', lobbyId)).step !== duty.step
    ) {
      return { ...outcome, reason: 'The lobby has moved on' }
    }
    for (const action of duty.actions) {
      outcome.action = action
      const call = await prepareCall(performer, lobbyId, action)
      if (typeof call === 'string') {
        refusals.push(call)
        continue
      }
      const simulation = await simulate(rpc, sender.address, call)
      if (!simulation.ok) {
        const reason = explain(simulation)
        // Falling through here would cancel a match whose randomness is one block away.
        if (reason.startsWith('BlockHashPending')) return { ...outcome, reason, isEarly: true }
        refusals.push(reason)
        continue
      }
      signal.throwIfAborted()
      outcome.transactionHash = await sender.send(call, simulation.gas)
      const { succeeded, gasUsed } = await waitForReceipt(rpc, outcome.transactionHash, {
        timeoutMs: RECEIPT_TIMEOUT_MS,
        signal,
      })
      if (succeeded) return { ...outcome, status: 'DONE', gasUsed }
      return {
        ...outcome,
        status: 'FAILED',
        gasUsed,
        reason: 'It reverted when mined: someone else may have acted first',
      }
    }
    return { ...outcome, action: duty.actions[0], reason: refusals.join('; ') }
  } catch (error) {
    // Only a refusal by the chain leads to the next action. A fault must not turn a start into a cancel.
    return { ...outcome, status: 'FAILED', reason: describeError(error) }
  }
}
