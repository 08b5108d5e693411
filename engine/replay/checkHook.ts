import { type Hex, zeroHash } from 'viem'
import type { HubGap } from '../adapter/hubGaps.js'
import type { HookStep } from '../game/bindHooks.js'
import { type GameEngine, type HookScope, type Rejection, reject, type Verdict } from '../game/gameEngine.js'
import type { ActionCommitted, LobbyEvent, RandomnessFulfilled } from '../log/hubEvents.js'
import { describeError } from '../printable.js'
import type { Rules } from './bindRules.js'
import { compareStates, type HookOutput } from './compareStates.js'
import { compareFields, type Difference, difference } from './difference.js'

/** `own` is what the engine's hook gave for the hub's gaps, if it accepted the call. */
export type Checked = { differences: Difference[]; own?: Record<string, unknown> }

type Judge = { engine: GameEngine; gaps: readonly HubGap[] }

const rejected = ({ reason }: Rejection): Checked => ({
  differences: [difference('REJECTED', { accepted: false, reason }, { accepted: true })],
})

/** What a hub does not log cannot differ. */
function compareOutput({ engine, gaps }: Judge, own: HookOutput, logged: HookOutput): Checked {
  if (gaps.length === 0) return { differences: compareStates(engine, own, logged) }
  const unlogged: Record<string, Hex> = {}
  for (const gap of gaps) {
    const value = own[gap]
    if (value) unlogged[gap] = value.toLowerCase() as Hex
  }
  return { differences: compareStates(engine, own, { ...logged, ...unlogged }), own: unlogged }
}

function compareStep(judge: Judge, verdict: Verdict<HookStep>, event: ActionCommitted | RandomnessFulfilled): Checked {
  if (!verdict.ok) return rejected(verdict)
  const { gameState, phase } = verdict.value
  const checked = compareOutput(judge, { gameState }, { gameState: event.gameState })
  checked.differences.push(...compareFields('PHASE', { phase }, event))
  const recipients = verdict.value.recipients.map((address) => address.toLowerCase())
  if (judge.gaps.includes('recipients')) return { ...checked, own: { ...checked.own, recipients } }
  if (recipients.join() !== event.recipients.join()) {
    checked.differences.push(difference('RECIPIENTS', { recipients }, { recipients: event.recipients }))
  }
  return checked
}

function repeat({ engine, hooks }: Rules, gaps: readonly HubGap[], scope: HookScope, event: LobbyEvent): Checked {
  const judge = { engine, gaps }
  switch (event.name) {
    case 'LobbyOpened': {
      const unopened = { ...scope.lobby, phase: 'NONE', key: zeroHash, gameState: '0x' } as const
      const verdict = hooks.onLobbyOpen({ ...scope, lobby: unopened }, event.opener, event.openData)
      const { lobbyKey, gameState } = event
      return verdict.ok ? compareOutput(judge, verdict.value, { lobbyKey, gameState }) : rejected(verdict)
    }
    case 'Contributed': {
      const verdict = hooks.onEntry(scope, event.participant, event.amount, event.entryData)
      const { positionId, gameState } = event
      return verdict.ok ? compareOutput(judge, verdict.value, { positionId, gameState }) : rejected(verdict)
    }
    case 'ActionCommitted': {
      const hook = scope.lobby.phase === 'WAITING_FOR_PLAYERS' ? hooks.onLobbyStart : hooks.onPlayerAction
      return compareStep(judge, hook(scope, event.actor, event.actionData), event)
    }
    case 'RandomnessFulfilled':
      return compareStep(judge, hooks.onRandomness(scope, event.randomness), event)
    case 'LobbyCancelled':
      return hooks.canCancel(scope, event.actor, event.cancelData)
        ? { differences: [] }
        : rejected(reject(`${event.actor} may not cancel the lobby now.`))
    case 'WinningsClaimed': {
      const verdict = hooks.getClaim(scope, event.claimId, event.claimData)
      const { recipient, amount } = event
      if (!verdict.ok) return { differences: [difference('CLAIM', { reason: verdict.reason }, { recipient, amount })] }
      const quote = { ...verdict.value, recipient: verdict.value.recipient.toLowerCase() }
      return { differences: compareFields('CLAIM', quote, event) }
    }
    default:
      return { differences: [] }
  }
}

/** Repeats the hook call behind an event in the engine, from the state in `scope`. It never throws. */
export function checkHook(rules: Rules, gaps: readonly HubGap[], scope: HookScope, event: LobbyEvent): Checked {
  try {
    return repeat(rules, gaps, scope, event)
  } catch (error) {
    return { differences: [difference('ENGINE_ERROR', { error: describeError(error) }, {})] }
  }
}
