import type { Address, Hex } from 'viem'
import { type ReplayedEvent, walkMatch } from '../../../engine/golden/walkMatch.js'
import {
  type Codec,
  type Divergence,
  decodeLivenessAction,
  engineBuild,
  type GameEngine,
  type GoldenMatch,
  type Json,
  type LobbyEvent,
  type LobbyPhase,
} from '../../../engine/index.js'
import { toJson } from '../../../engine/replay/difference.js'

/** An event with the lobby after it. What the engine cannot decode is `null`, and its bytes are in `event`. */
export type ReportedStep = {
  step: number
  blockNumber: bigint
  transactionHash: Hex
  event: LobbyEvent
  /** For an `ActionCommitted`: `START`, `MOVE` or a liveness action. */
  action: string | null
  move: Json
  phase: LobbyPhase
  state: Json
  divergences: Divergence[]
}

export type MatchReport = Pick<GoldenMatch, 'chainId' | 'hub' | 'rules' | 'gaps'> & {
  lobbyId: bigint
  game: Address
  engineBuild: string | null
  status: 'VERIFIED' | 'DIVERGED' | 'NO_ENGINE'
  config: Json
  steps: ReportedStep[]
  divergences: Divergence[]
}

function decoded(codec: Codec<unknown> | undefined, data: Hex): Json {
  try {
    return toJson(codec?.decode(data))
  } catch {
    return null
  }
}

function actionOf({ entry: { event }, before }: ReplayedEvent, engine: GameEngine | undefined): string | null {
  if (event.name !== 'ActionCommitted') return null
  if (before?.phase === 'WAITING_FOR_PLAYERS') return 'START'
  const mayBeLiveness = !engine || engine.applyLiveness
  return (mayBeLiveness && decodeLivenessAction(event.actionData)?.action) || 'MOVE'
}

function reportStep(replayed: ReplayedEvent, engine: GameEngine | undefined): ReportedStep {
  const { entry, after, divergences } = replayed
  const { event, blockNumber, transactionHash } = entry
  const action = actionOf(replayed, engine)
  const move = action === 'MOVE' && 'actionData' in event ? decoded(engine?.codecs.move, event.actionData) : null
  const state = decoded(engine?.codecs.state, after.gameState)
  return { step: after.step, blockNumber, transactionHash, event, action, move, phase: after.phase, state, divergences }
}

/** Replays a match, and decodes all that its engine can. */
export function reportMatch(match: GoldenMatch, engine: GameEngine | undefined): MatchReport {
  const { entries, ...where } = match
  const opening = entries[0]?.event
  if (opening?.name !== 'LobbyOpened') throw new TypeError('A match starts with its LobbyOpened.')
  const steps = Array.from(walkMatch(match, engine), (replayed) => reportStep(replayed, engine))
  const divergences = steps.flatMap((step) => step.divergences)
  return {
    lobbyId: opening.lobbyId,
    status: divergences.length > 0 ? 'DIVERGED' : engine ? 'VERIFIED' : 'NO_ENGINE',
    game: opening.game,
    engineBuild: engine ? engineBuild(engine) : null,
    ...where,
    config: decoded(engine?.codecs.config, opening.config),
    steps,
    divergences,
  }
}
