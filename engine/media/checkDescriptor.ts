import type { EngineDescriptor } from '../game/descriptor.js'
import { accept, type Verdict } from '../game/gameEngine.js'
import { descriptorSchema } from './descriptorSchema.js'
import { listProblems } from './listProblems.js'
import { rejectAll } from './rejectAll.js'

/**
 * Whether a catalogue can show this descriptor. A rejection has a line for each fault, with its path.
 *
 * @example
 * checkDescriptor({ ...bones.descriptor, offerings: [] }) // { ok: false, reason: 'offerings: is empty.' }
 */
export function checkDescriptor(descriptor: unknown): Verdict<EngineDescriptor> {
  const { data, problems } = listProblems(descriptorSchema(), descriptor, 'the descriptor')
  return data ? accept(data) : rejectAll(problems)
}
