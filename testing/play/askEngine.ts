import { type Address, type Hex, zeroHash } from 'viem'
import {
  accept,
  bindHooks,
  type GameEngine,
  isLive,
  reject,
  type StepPhase,
  type Verdict,
  type Wait,
} from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { type Call, contextAt, type Position, scopeAt } from './position.js'

/** What a hook returns, each its own fields. A cancel that is allowed has none. */
export type Answer = {
  gameState?: Hex
  lobbyKey?: Hex
  positionId?: Hex
  phase?: StepPhase
  recipients?: readonly Address[]
  recipient?: Address
  amount?: bigint
  waits?: readonly Wait[]
}

function callHook(engine: GameEngine, position: Position, call: Call): Verdict<Answer> {
  const { hook, actor, time, data, stake = 0n, claimId = zeroHash, config = position.lobby.config } = call
  const [hooks, scope] = [bindHooks(engine), scopeAt(position, time)]
  switch (hook) {
    case 'onLobbyOpen':
      return hooks.onLobbyOpen({ ...scope, lobby: { ...scope.lobby, config } }, actor, data)
    case 'onEntry':
      return hooks.onEntry(scope, actor, stake, data)
    case 'onRandomness':
      return hooks.onRandomness(scope, data)
    case 'getClaim':
      return hooks.getClaim(scope, claimId, data)
    case 'canCancel':
      return hooks.canCancel(scope, actor, data) ? accept({}) : reject('canCancel is false.')
    case 'liveness': {
      const { lobby, config, state } = contextAt(position)
      return accept({ waits: engine.waits?.({ phase: lobby.phase, config, state }) ?? [] })
    }
    default:
      return hooks[hook](scope, actor, data)
  }
}

/** The engine's answer to a call. A throw counts as a refusal here, as it has a check of its own. */
export function askEngine(position: Position, call: Call, engine = position.table.engine): Verdict<Answer> {
  try {
    return callHook(engine, position, call)
  } catch (error) {
    return reject(`It throws: ${describeError(error)}`)
  }
}

/** Whether the hub would pass this call on to the game. */
export function isForwarded({ lobby: { phase }, recipients }: Position, { hook }: Pick<Call, 'hook'>): boolean {
  return {
    onLobbyOpen: phase === 'NONE',
    onEntry: isLive(phase),
    onLobbyStart: phase === 'WAITING_FOR_PLAYERS',
    onPlayerAction: phase === 'IN_PROGRESS' || phase === 'WAITING_PLAYER_ACTION',
    onRandomness: phase === 'WAITING_RANDOMNESS',
    canCancel: isLive(phase),
    getClaim: phase === 'RESOLVED' && recipients.length !== 1,
    liveness: phase !== 'NONE',
  }[hook]
}
