import type { Hex } from 'viem'
import { groupInstructions } from './groups.js'
import { startFold } from './hashes.js'
import { decodePacket } from './packet.js'
import type { Emit, PacketScope, RunRules } from './runRules.js'

/** A place in a transcript, from 0. `instruction` is `null` for a malformed packet, and both are before the first. */
export type Place = { packet: number | null; instruction: number | null }

export type RunWatcher<Run> = {
  /** Told of each game event, before `reached` is told of its instruction. */
  emit?: Emit
  /** Told once for each entry of the contract's trail. The run is the runner's own: copy what you keep. */
  reached?(run: Run, place: Place): void
}

/** Runs one packet, the run's `index`th, in place. A run that has ended does not even decode it. */
export function runPacket<Config, Run>(
  rules: RunRules<Config, Run>,
  run: Run,
  scope: PacketScope<Config> & { packet: Hex; index: number },
  reached?: RunWatcher<Run>['reached'],
): void {
  if (rules.endOf(run) !== null) return
  const { packet, index } = scope
  const instructions = decodePacket(packet)
  if (!instructions?.every((instruction) => rules.isInstruction(instruction))) {
    rules.endMalformed(run, scope.emit)
    reached?.(run, { packet: index, instruction: null })
    return
  }
  let done = 0
  for (const group of groupInstructions(instructions, rules.grammar)) {
    const step = rules.openGroup(run, group, scope)
    for (let place = 0, instruction = group[0]; instruction; instruction = group[++place]) {
      step(instruction, place)
      reached?.(run, { packet: index, instruction: done })
      if (rules.endOf(run) !== null) return
      done++
    }
  }
}

/**
 * Refolds and runs a seat's transcript, as settling it does.
 *
 * @example
 * const { run, fold } = runTranscript(delve.transcript, { config, root, words })
 */
export function runTranscript<Config, Run>(
  rules: RunRules<Config, Run>,
  { config, root, words }: { config: Config; root: Hex; words: readonly Hex[] },
  { emit, reached }: RunWatcher<Run> = {},
): { run: Run; fold: Hex } {
  const [opening] = words
  if (!opening) throw new RangeError('A transcript opens with the first randomness, and this one is empty.')
  const fold = startFold(root)
  fold.add(opening)
  const run = rules.begin(config, fold.entropy())
  reached?.(run, { packet: null, instruction: null })

  for (let at = 1; at < words.length; at += 2) {
    const [packet, randomness] = [words[at] as Hex, words[at + 1]]
    fold.add(packet)
    if (!randomness) break
    fold.add(randomness)
    if (rules.endOf(run) !== null) continue
    runPacket(rules, run, { config, entropy: fold.entropy(), emit, packet, index: (at - 1) / 2 }, reached)
  }
  return { run, fold: fold.value() }
}

/** What the contract's `preview` should return as its trail, with each entry's place. */
export function traceTranscript<Config, Run>(
  rules: RunRules<Config, Run>,
  transcript: { config: Config; root: Hex; words: readonly Hex[] },
): (Place & { result: Hex })[] {
  const trail: (Place & { result: Hex })[] = []
  runTranscript(rules, transcript, {
    reached: (run, { packet, instruction }) => void trail.push({ packet, instruction, result: rules.pack(run) }),
  })
  return trail
}
