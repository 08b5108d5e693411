import type { Address, Hex } from 'viem'
import { type ReplayedEvent, walkMatch } from '../../../engine/golden/walkMatch.js'
import {
  bindRules,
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
import type { RunEvent } from '../../../engine/replay/seatRun.js'
import { type RecordedDivergence, recheckPreviews } from '../../../replay/runs/recheckPreviews.js'
import type { CheckedDeals, ReportedDeal } from './checkDeals.js'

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
  /** Only in a transcript game. */
  runEvents?: RunEvent[]
}

export type MatchReport = Pick<GoldenMatch, 'chainId' | 'hub' | 'rules' | 'gaps'> & {
  lobbyId: bigint
  game: Address
  engineBuild: string | null
  /** `PENDING`: nothing diverges, but there was no key to check a proof with. */
  status: 'VERIFIED' | 'DIVERGED' | 'NO_ENGINE' | 'PENDING'
  config: Json
  steps: ReportedStep[]
  divergences: Divergence[]
  /** The server's open divergences from previews, where this engine agrees with the contract. Absent if there are none. */
  wouldCure?: Divergence[]
  /** Only in a game that has them. */
  deals?: ReportedDeal[]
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
  const { entry, after, divergences, runEvents } = replayed
  const { event, blockNumber, transactionHash } = entry
  const action = actionOf(replayed, engine)
  const move = action === 'MOVE' && 'actionData' in event ? decoded(engine?.codecs.move, event.actionData) : null
  const state = decoded(engine?.codecs.state, after.gameState)
  return {
    step: after.step,
    blockNumber,
    transactionHash,
    event,
    action,
    move,
    phase: after.phase,
    state,
    divergences,
    ...(runEvents && { runEvents }),
  }
}

/** Adds to the steps what the server's previews found, unless this engine agrees with the contract there. It returns those. */
function addPreviewed(
  match: GoldenMatch,
  engine: GameEngine | undefined,
  steps: ReportedStep[],
  previewed: readonly RecordedDivergence[],
): Divergence[] {
  const rules = engine && bindRules(engine)
  const found = steps.flatMap((step) => step.divergences)
  const { repeated, fates } = recheckPreviews({ ...match, rulesOf: () => rules }, match.entries, previewed, found)
  const standing = previewed.filter(
    (row) => row.kind === 'PREVIEW' && !row.resolvedAt && fates.get(row.position) === 'unjudged',
  )
  for (const divergence of [...repeated, ...standing])
    steps[match.entries.findIndex(({ position }) => position === divergence.position)]?.divergences.push(divergence)
  return previewed.filter((row) => !row.resolvedAt && fates.get(row.position) === 'agrees')
}

/** Replays a match, and decodes all that its engine can. */
export function reportMatch(
  match: GoldenMatch,
  engine: GameEngine | undefined,
  previewed: readonly RecordedDivergence[] = [],
  dealt?: CheckedDeals,
): MatchReport {
  const { entries, ...where } = match
  const opening = entries[0]?.event
  if (opening?.name !== 'LobbyOpened') throw new TypeError('A match starts with its LobbyOpened.')
  const steps = Array.from(walkMatch(match, engine), (replayed) => reportStep(replayed, engine))
  const wouldCure = addPreviewed(match, engine, steps, previewed)
  for (const found of dealt?.divergences ?? [])
    steps[entries.findIndex(({ position }) => position === found.position)]?.divergences.push(found)
  const divergences = steps.flatMap((step) => step.divergences)
  const agreed = dealt?.deals.some(({ proofStatus }) => proofStatus === 'PENDING') ? 'PENDING' : 'VERIFIED'
  return {
    lobbyId: opening.lobbyId,
    status: divergences.length > 0 ? 'DIVERGED' : engine ? agreed : 'NO_ENGINE',
    game: opening.game,
    engineBuild: engine ? engineBuild(engine) : null,
    ...where,
    config: decoded(engine?.codecs.config, opening.config),
    steps,
    divergences,
    ...(wouldCure.length > 0 && { wouldCure }),
    ...(dealt && { deals: dealt.deals }),
  }
}
