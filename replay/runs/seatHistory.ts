import type { Hex } from 'viem'
import {
  appendStep,
  type Divergence,
  type DivergencePlace,
  decodePacket,
  emptyTranscripts,
  type GameEngine,
  type LobbyEvent,
  type LogEntry,
  maxSeats,
  type Place,
  type Stage,
  stepOf,
  traceTranscript,
  transcriptRoot,
} from '../../engine/index.js'

/** The event that a divergence is filed under. */
export type Anchor = Pick<
  Divergence,
  'position' | 'lobbyId' | 'seq' | 'blockNumber' | 'step' | 'event' | 'transactionHash'
>

/** One seat's transcript. `anchors` are its entry and then its commits, which no other seat shares. */
export type SeatHistory = { seat: number; config: Hex; root: Hex; words: readonly Hex[]; anchors: Anchor[] }

export type Trace = (Place & { result: Hex })[]

/** From one lobby's events, which start with its opening. */
export function seatHistory(
  { chainId, hub }: Pick<Stage, 'chainId' | 'hub'>,
  entries: readonly LogEntry<LobbyEvent>[],
  seat: number,
): SeatHistory {
  const opening = entries[0]?.event
  if (opening?.name !== 'LobbyOpened') throw new Error('The lobby is no longer in the log')
  const { lobbyId, config } = opening
  const anchors: Anchor[] = []
  let transcripts = emptyTranscripts(maxSeats)
  for (const { event, position, blockNumber, transactionHash } of entries) {
    const [step, before] = [stepOf(event), transcripts[seat]?.words]
    if (step) transcripts = appendStep(transcripts, step)
    const isCommit = step?.kind === 'ACTION' && transcripts[seat]?.words !== before
    if (!isCommit && !(event.name === 'Contributed' && event.participantIndex === BigInt(seat))) continue
    const { seq, name } = event
    anchors.push({ position, lobbyId, seq, blockNumber, step: step?.step ?? 0, event: name, transactionHash })
  }
  const root = transcriptRoot({ chainId, hub, lobbyId, seat })
  return { seat, config, root, words: transcripts[seat]?.words ?? [], anchors }
}

/** The trail that the engine expects of the contract's preview. It throws if the engine does. */
export function traceSeat({ transcript, codecs }: GameEngine, { config, root, words }: SeatHistory): Trace {
  if (!transcript) throw new TypeError('The engine has no rules for a run')
  const trace = traceTranscript(transcript, { config: codecs.config.decode(config), root, words })
  return trace.map((entry) => ({ ...entry, result: entry.result.toLowerCase() as Hex }))
}

/** Where an entry of the trail lies. One past the engine's last is put at that last. */
export function placeOf({ seat, words }: SeatHistory, trace: Trace, entry: number): DivergencePlace {
  const { packet = null, instruction = null } = trace[entry] ?? trace.at(-1) ?? {}
  const word = packet === null ? undefined : words[2 * packet + 1]
  const { opcode = null, operand = null } = (word && instruction !== null && decodePacket(word)?.[instruction]) || {}
  return { seat, packet, instruction, opcode, operand }
}
