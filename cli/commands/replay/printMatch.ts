import type { Hex } from 'viem'
import { decodePacket, type Json, type TranscriptMove } from '../../../engine/index.js'
import { difference } from '../../../engine/replay/difference.js'
import { describeChange, describePlace, showValue } from '../../../replay/report/describeDiff.js'
import type { ReportedDeal } from './checkDeals.js'
import type { MatchReport, ReportedStep } from './reportMatch.js'

const MAX_CHANGES = 6
const INDENT = ' '.repeat(6)

const short = (hex: Hex): string => (hex.length > 14 ? `${hex.slice(0, 6)}…${hex.slice(-4)}` : hex)
const shortened = (text: string): string => text.replace(/"(0x[0-9a-f]{40,})"/g, (_, hex) => short(hex))

function transcriptSentence(move: TranscriptMove): string {
  if (move.kind === 'RETIRE') return `retires seat ${move.seat}`
  if (move.kind === 'SETTLE') return `settles seat ${move.seat} with ${move.words.length} words`
  const instructions = decodePacket(move.packet)?.map(({ opcode, operand }) => `${opcode}:${operand}`)
  return `commits for seat ${move.seat}: ${instructions?.join(' ') ?? `the malformed ${move.packet}`}`
}

function sentenceFor({ event, action, move, runEvents }: ReportedStep, config: Json): string {
  switch (event.name) {
    case 'LobbyOpened':
      return `${short(event.opener)} opens the lobby with ${showValue(config ?? event.config)}`
    case 'Contributed':
      return `${short(event.participant)} stakes ${event.amount}`
    case 'ActionCommitted':
      if (action === 'START') return `${short(event.actor)} starts the match`
      if (runEvents && move) return `${short(event.actor)} ${transcriptSentence(move as TranscriptMove)}`
      return `${short(event.actor)} ${action === 'MOVE' ? `plays ${showValue(move ?? event.actionData)}` : `calls ${action}`}`
    case 'RandomnessRequested':
      return 'The game asks for randomness'
    case 'RandomnessFulfilled':
      return `Randomness ${short(event.randomness)} arrives`
    case 'LobbyResolved': {
      const paid = event.mode === 'IMMEDIATE' ? `goes to ${short(event.winner)}` : 'may be claimed'
      return `Resolved: ${event.distributable} ${paid}, after a fee of ${event.fee}`
    }
    case 'PayoutDeferred':
      return `The payout of ${event.amount} to ${short(event.winner)} is parked`
    case 'PayoutClaimed':
      return `${short(event.winner)} is paid the parked ${event.amount}`
    case 'WinningsClaimed':
      return `${short(event.recipient)} is paid a claim of ${event.amount}`
    case 'LobbyCancelled':
      return `${short(event.actor)} cancels the lobby`
    case 'RefundClaimed':
      return `${short(event.participant)} is refunded ${event.amount}`
  }
}

/** The fields of the state that an event changed, with their new values. */
function changesBetween(before: Json, after: Json): string | undefined {
  if (before === null || after === null) return undefined
  const { diff } = difference('STATE', { state: before }, { state: after })
  const changes = diff.map(({ path, chain }) => `${path.replace(/^state\./, '')} = ${shortened(showValue(chain))}`)
  if (changes.length > MAX_CHANGES) changes.splice(MAX_CHANGES, changes.length, '…')
  return changes.join(', ')
}

const ofProof = {
  NONE: 'no deck was committed',
  PENDING: 'its proof is unchecked, as its game’s key is not known here',
  VERIFIED: 'its proof holds',
  FAILED: 'its proof FAILS',
}

function describeDeal({ number, cards, proofStatus, revealStatus, developmentKey }: ReportedDeal): string {
  const key = developmentKey ? ' under the development key, whose maker could forge one' : ''
  const deck = revealStatus === 'FAILED' ? 'NOT all from its deck' : 'all from its deck'
  const revealed = cards.length > 0 ? ` Cards revealed: ${cards.length}, ${deck}.` : ''
  return `Deal ${number}: ${ofProof[proofStatus]}${key}.${revealed}`
}

function verdictOf({ status, steps, divergences, gaps }: MatchReport): string {
  const [first, last] = [divergences[0], steps.at(-1)]
  if (first) {
    const stopped = gaps.includes('gameState') ? ' This hub logs no state, so the engine stops there.' : ''
    return `DIVERGED: ${divergences.length} in all, the first at step ${first.step}.${stopped}`
  }
  const checked = status === 'NO_ENGINE' ? 'only the hub’s arithmetic was checked' : 'the engine agrees with the chain'
  return `${status}: ${checked}, to step ${last?.step} (${last?.phase})${status === 'PENDING' ? ', but a proof is unchecked' : ''}.`
}

/** A line for each event, with what it changed, and a `!` at each field that diverges. */
export function printMatch(report: MatchReport, exported: string | undefined): void {
  const { lobbyId, game, engineBuild, config, steps } = report
  const lines = [`Lobby ${lobbyId} of game ${game}, replayed with ${engineBuild ?? 'no engine'}`, '', 'step']
  steps.forEach((current, index) => {
    const previous = steps[index - 1]
    const number = current.step === previous?.step ? '' : String(current.step)
    lines.push(`${number.padStart(4)}  ${sentenceFor(current, config)}`)
    const changes = changesBetween(previous?.state ?? null, current.state)
    if (changes) lines.push(`${INDENT}  ${changes}`)
    for (const event of current.runEvents ?? [])
      lines.push(`${INDENT}  ${describePlace(event)}: ${event.kind} ${showValue(event.fields)}`)
    for (const { kind, diff, blockNumber, transactionHash, ...place } of current.divergences) {
      lines.push(`   !  ${kind} divergence in block ${blockNumber}, transaction ${transactionHash}`)
      if (describePlace(place)) lines.push(`   !    at ${describePlace(place)}`)
      lines.push(...diff.map((change) => `   !    ${describeChange(change)}`))
    }
  })
  lines.push('', ...(report.deals ?? []).map(describeDeal), verdictOf(report))
  for (const found of report.wouldCure ?? []) {
    const where = `${describePlace(found)}, where ${found.engineBuild} differs from the contract`
    lines.push(`The server has this lobby as DIVERGED at ${where}. This engine does not.`)
  }
  if (exported) lines.push(`Wrote the golden match to ${exported}.`)
  console.log(lines.join('\n'))
}
