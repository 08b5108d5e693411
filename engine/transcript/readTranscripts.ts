import type { Hex } from 'viem'
import { decodeLivenessAction } from '../liveness.js'
import type { HubEvent } from '../log/hubEvents.js'
import { transcriptMoveCodec } from './transcriptMove.js'

/** The words that were folded onto one seat's root. A settled seat takes no more. */
export type Transcript = { words: readonly Hex[]; isSettled: boolean }

/** As much of a row of `steps` as a transcript needs. `data` is the action, or the randomness. */
export type TranscriptStep = { step: number; kind: 'START' | 'ACTION' | 'RANDOMNESS'; data: Hex }

export const emptyTranscripts = (seats: number): readonly Transcript[] =>
  Array.from({ length: seats }, () => ({ words: [], isSettled: false }))

const awaitsRandomness = ({ words, isSettled }: Transcript): boolean => !isSettled && words.length % 2 === 0

/** Each seat's transcript after one more step that the contract took. One that the step does not touch is the same object. */
export function appendStep(
  transcripts: readonly Transcript[],
  { kind, data }: Omit<TranscriptStep, 'step'>,
): readonly Transcript[] {
  const extended = (one: Transcript, word: Hex): Transcript => ({ ...one, words: [...one.words, word] })
  if (kind === 'RANDOMNESS') return transcripts.map((one) => (awaitsRandomness(one) ? extended(one, data) : one))
  if (kind === 'START' || decodeLivenessAction(data)) return transcripts
  const move = transcriptMoveCodec.decode(data)
  return transcripts.map((one, seat) => {
    if (seat !== move.seat || move.kind === 'RETIRE') return one
    return move.kind === 'COMMIT' ? extended(one, move.packet) : { ...one, isSettled: true }
  })
}

/** Each seat's transcript from a lobby's steps, which may come in any order and more than once. */
export function readTranscripts(steps: readonly TranscriptStep[], seats: number): readonly Transcript[] {
  const ordered = [...new Map(steps.map((step) => [step.step, step])).values()].sort((a, b) => a.step - b.step)
  const gap = ordered.findIndex(({ step }, index) => step !== index + 1)
  if (gap >= 0) throw new RangeError(`Step ${gap + 1} is missing, so no transcript can be built.`)
  return ordered.reduce(appendStep, emptyTranscripts(seats))
}

/** The step that an event of the hub is, if it is one. A lobby's first step is its start. */
export function stepOf(event: HubEvent): TranscriptStep | undefined {
  if (event.name === 'RandomnessFulfilled') return { step: event.step, kind: 'RANDOMNESS', data: event.randomness }
  if (event.name !== 'ActionCommitted') return undefined
  return { step: event.step, kind: event.step === 1 ? 'START' : 'ACTION', data: event.actionData }
}

/**
 * The same, from one lobby's events.
 *
 * @example
 * const { words } = transcriptsFromEvents(logs.map(decodeHubEvent), config.seats)[seat]
 */
export function transcriptsFromEvents(events: readonly HubEvent[], seats: number): readonly Transcript[] {
  const lobbyIds = new Set(events.flatMap((event) => ('step' in event ? event.lobbyId : [])))
  if (lobbyIds.size > 1) throw new RangeError(`These are steps of ${lobbyIds.size} lobbies. Give those of one.`)
  return readTranscripts(
    events.flatMap((event) => stepOf(event) ?? []),
    seats,
  )
}
