import type { Address, Hex } from 'viem'
import { decodeLivenessAction } from '../liveness.js'
import { decodeContext } from './decodeContext.js'
import {
  accept,
  type Codec,
  type GameContext,
  type GameEngine,
  type HookScope,
  type Quote,
  reject,
  type StepOutcome,
  type StepPhase,
  type Verdict,
} from './gameEngine.js'

export type HookStep = { gameState: Hex; phase: StepPhase; recipients: readonly Address[] }

/** The seven hooks of `IPvpGameV2`, from bytes to bytes. */
export type Hooks = {
  onLobbyOpen(scope: HookScope, opener: Address, data: Hex): Verdict<{ lobbyKey: Hex; gameState: Hex }>
  onEntry(scope: HookScope, entrant: Address, stake: bigint, data: Hex): Verdict<{ positionId: Hex; gameState: Hex }>
  onLobbyStart(scope: HookScope, actor: Address, data: Hex): Verdict<HookStep>
  onPlayerAction(scope: HookScope, actor: Address, data: Hex): Verdict<HookStep>
  onRandomness(scope: HookScope, randomness: Hex): Verdict<HookStep>
  canCancel(scope: HookScope, actor: Address, data: Hex): boolean
  getClaim(scope: HookScope, claimId: Hex, data: Hex): Verdict<Quote>
}

function tryDecode<T>(codec: Codec<T>, data: Hex, what: string): Verdict<T> {
  try {
    return accept(codec.decode(data))
  } catch (error) {
    return reject(`The ${what} is malformed: ${error instanceof Error ? error.message : String(error)}`)
  }
}

/**
 * Makes an engine callable as its contract is. A player's malformed config or move is a rejection. A state that the
 * engine cannot read throws, as that is the engine's fault.
 *
 * @example
 * const verdict = bindHooks(bones).onPlayerAction(scope, player, actionData)
 */
export function bindHooks<Config, State, Move>(engine: GameEngine<Config, State, Move>): Hooks {
  const { codecs } = engine

  const contextOf = (scope: HookScope): GameContext<Config, State> => decodeContext(engine, scope)

  const encodeStep = (verdict: Verdict<StepOutcome<State>>): Verdict<HookStep> => {
    if (!verdict.ok) return verdict
    const { state, phase, recipients } = verdict.value
    return accept({ gameState: codecs.state.encode(state), phase, recipients })
  }

  return {
    onLobbyOpen(scope, opener, data) {
      const config = tryDecode(codecs.config, scope.lobby.config, 'config')
      if (!config.ok) return config
      const verdict = engine.open({ ...scope, config: config.value }, { opener, data })
      if (!verdict.ok) return verdict
      return accept({ lobbyKey: verdict.value.key, gameState: codecs.state.encode(verdict.value.state) })
    },
    onEntry(scope, entrant, stake, data) {
      const verdict = engine.enter(contextOf(scope), { entrant, stake, data })
      if (!verdict.ok) return verdict
      return accept({ positionId: verdict.value.positionId, gameState: codecs.state.encode(verdict.value.state) })
    },
    onLobbyStart: (scope, actor, data) => encodeStep(engine.start(contextOf(scope), { actor, data })),
    onPlayerAction(scope, actor, data) {
      const ctx = contextOf(scope)
      const call = decodeLivenessAction(data)
      if (call && engine.applyLiveness) return encodeStep(engine.applyLiveness(ctx, { ...call, actor }))
      const move = tryDecode(codecs.move, data, 'move')
      return move.ok ? encodeStep(engine.applyMove(ctx, { actor, move: move.value })) : move
    },
    onRandomness: (scope, randomness) => encodeStep(engine.applyRandomness(contextOf(scope), randomness)),
    canCancel: (scope, actor, data) => engine.canCancel(contextOf(scope), { actor, data }),
    getClaim: (scope, claimId, data) => engine.quoteClaim(contextOf(scope), { claimId, data }),
  }
}
