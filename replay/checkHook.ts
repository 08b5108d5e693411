import { zeroHash } from 'viem'
import {
  type ActionCommitted,
  type GameEngine,
  type HookScope,
  type HookStep,
  type Hooks,
  type LobbyEvent,
  type RandomnessFulfilled,
  type Rejection,
  reject,
  type Verdict,
} from '../engine/index.js'
import { describeError } from '../engine/printable.js'
import { compareStates } from './compareStates.js'
import { compareFields, type Difference, difference } from './difference.js'

export type Rules = { engine: GameEngine; hooks: Hooks; build: string }

const rejected = ({ reason }: Rejection): Difference[] => [
  difference('REJECTED', { accepted: false, reason }, { accepted: true }),
]

function compareStep(
  engine: GameEngine,
  verdict: Verdict<HookStep>,
  event: ActionCommitted | RandomnessFulfilled,
): Difference[] {
  if (!verdict.ok) return rejected(verdict)
  const { gameState, phase } = verdict.value
  const recipients = verdict.value.recipients.map((address) => address.toLowerCase())
  const sameRecipients = recipients.join() === event.recipients.join()
  return [
    ...compareStates(engine, { gameState }, { gameState: event.gameState }),
    ...compareFields('PHASE', { phase }, event),
    ...(sameRecipients ? [] : [difference('RECIPIENTS', { recipients }, { recipients: event.recipients })]),
  ]
}

function repeat({ engine, hooks }: Rules, scope: HookScope, event: LobbyEvent): Difference[] {
  switch (event.name) {
    case 'LobbyOpened': {
      const unopened = { ...scope.lobby, phase: 'NONE', key: zeroHash, gameState: '0x' } as const
      const verdict = hooks.onLobbyOpen({ ...scope, lobby: unopened }, event.opener, event.openData)
      const { lobbyKey, gameState } = event
      return verdict.ok ? compareStates(engine, verdict.value, { lobbyKey, gameState }) : rejected(verdict)
    }
    case 'Contributed': {
      const verdict = hooks.onEntry(scope, event.participant, event.amount, event.entryData)
      const { positionId, gameState } = event
      return verdict.ok ? compareStates(engine, verdict.value, { positionId, gameState }) : rejected(verdict)
    }
    case 'ActionCommitted': {
      const hook = scope.lobby.phase === 'WAITING_FOR_PLAYERS' ? hooks.onLobbyStart : hooks.onPlayerAction
      return compareStep(engine, hook(scope, event.actor, event.actionData), event)
    }
    case 'RandomnessFulfilled':
      return compareStep(engine, hooks.onRandomness(scope, event.randomness), event)
    case 'LobbyCancelled':
      return hooks.canCancel(scope, event.actor, event.cancelData)
        ? []
        : rejected(reject(`${event.actor} may not cancel the lobby now.`))
    case 'WinningsClaimed': {
      const verdict = hooks.getClaim(scope, event.claimId, event.claimData)
      const { recipient, amount } = event
      if (!verdict.ok) return [difference('CLAIM', { reason: verdict.reason }, { recipient, amount })]
      return compareFields('CLAIM', { ...verdict.value, recipient: verdict.value.recipient.toLowerCase() }, event)
    }
    default:
      return []
  }
}

/** Repeats the hook call behind an event in the engine, from the chain's own previous state. It never throws. */
export function checkHook(rules: Rules, scope: HookScope, event: LobbyEvent): Difference[] {
  try {
    return repeat(rules, scope, event)
  } catch (error) {
    return [difference('ENGINE_ERROR', { error: describeError(error) }, {})]
  }
}
