import { type Hex, maxUint256, zeroHash } from 'viem'
import { appendStep, createLedger, emptyTranscripts, type Transcript } from '../../engine/index.js'
import { askEngine, isForwarded } from './askEngine.js'
import type { Call, Position } from './position.js'

const lowerCase = (hex: Hex): Hex => hex.toLowerCase() as Hex

/** What a reader of the log would have after this step. */
function transcriptsAfter({ transcripts, lobby }: Position, { hook, data }: Call): readonly Transcript[] {
  if (!transcripts) return emptyTranscripts(lobby.participantCount)
  return appendStep(transcripts, { kind: hook === 'onRandomness' ? 'RANDOMNESS' : 'ACTION', data })
}

/** Does what the hub does with a call and the engine's answer. `undefined` if either refuses it. */
export function playCall(from: Position, call: Call): Position | undefined {
  if (!isForwarded(from, call) || call.time < from.time) return undefined
  const verdict = askEngine(from, call)
  if (!verdict.ok) return undefined
  const { gameState = from.lobby.gameState, lobbyKey = zeroHash, positionId = zeroHash, ...step } = verdict.value
  const lobby = { ...from.lobby, gameState: lowerCase(gameState) }
  const next: Position = { ...from, lobby, time: call.time, depth: from.depth + 1, last: { from, call } }

  if (call.hook === 'onLobbyOpen') {
    lobby.key = lowerCase(lobbyKey)
    lobby.phase = 'WAITING_FOR_PLAYERS'
  } else if (call.hook === 'onEntry') {
    const { actor: participant, stake: amount = 0n, time: contributedAt } = call
    lobby.pot += amount
    if (lobby.pot > maxUint256) return undefined
    if (from.ledger.participantIndex(participant) === undefined) lobby.participantCount += 1
    const place = { contributionId: lobby.contributionCount++, positionId: lowerCase(positionId) }
    const record = Object.freeze({ ...place, participant, amount, cumulativePot: lobby.pot, contributedAt })
    next.records = [...from.records, record]
    next.ledger = createLedger(next.records)
  } else if (call.hook === 'canCancel') {
    lobby.phase = 'CANCELLED'
  } else {
    lobby.phase = step.phase ?? lobby.phase
    lobby.step += 1
    next.recipients = Array.from(step.recipients ?? [], lowerCase)
    if (from.table.engine.transcript) next.transcripts = transcriptsAfter(from, call)
  }
  return next
}

/** Plays the first of these calls that is accepted. */
export function playFirst(from: Position, calls: Iterable<Call>): Position | undefined {
  for (const call of calls) {
    const next = playCall(from, call)
    if (next) return next
  }
  return undefined
}
