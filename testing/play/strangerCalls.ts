import { type Address, type Hex, zeroAddress } from 'viem'
import { encodeLivenessAction, type LivenessAction, padAddress } from '../../engine/index.js'
import { cast } from './cast.js'
import type { Call, Position } from './position.js'
import { momentsOf, waitsOf } from './readPosition.js'

export function livenessCall(action: LivenessAction, actor: Address, time: bigint, subject?: Hex): Call {
  return { label: action, hook: 'onPlayerAction', actor, time, data: encodeLivenessAction(action, subject) }
}

/** For each deadline of each wait, the call that it opens, in the first second after it. */
export function overdueCalls(position: Position): (Call & { deadline: bigint })[] {
  const after = (deadline: bigint, action: LivenessAction, subject: Hex): (Call & { deadline: bigint })[] => {
    const time = deadline < position.time ? position.time : deadline + 1n
    return deadline === 0n ? [] : [{ ...livenessCall(action, cast.stranger, time, subject), deadline }]
  }
  return waitsOf(position).flatMap(({ actor, subject, dueAt, forfeitAt }) =>
    actor === zeroAddress
      ? after(dueAt, 'ADVANCE', subject)
      : [...after(forfeitAt, 'FORFEIT', padAddress(actor)), ...after(dueAt, 'SKIP', subject)],
  )
}

/** A start at each moment, the earliest first. */
export const startCalls = (position: Position, actor = cast.stranger): Call[] =>
  momentsOf(position).map((time) => ({ label: 'start', hook: 'onLobbyStart', actor, time, data: '0x' }))

/** A cancel at each moment, the earliest first. */
export const cancelCalls = (position: Position, actor = cast.stranger): Call[] =>
  momentsOf(position).map((time) => ({ label: 'cancel', hook: 'canCancel', actor, time, data: '0x' }))

export function randomnessCall(data: Hex, time: bigint): Call {
  return { label: 'randomness', hook: 'onRandomness', actor: cast.provider, time, data }
}

/** All that someone with no seat and no stake can try, as the keeper would. */
export function* strangerCalls(position: Position): Generator<Call> {
  yield* overdueCalls(position)
  yield* startCalls(position)
  yield* cancelCalls(position)
}
