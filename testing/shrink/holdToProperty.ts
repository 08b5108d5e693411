import { setImmediate } from 'node:timers/promises'
import type { Matches } from '../play/createMatches.js'
import { lengthOf, type Property } from './finding.js'
import { formatFinding, show } from './formatFinding.js'
import { shrinkFinding } from './shrinkFinding.js'

/** Throws for the first of `count` matches in which the property fails, with that match shrunk. */
export async function holdToProperty(property: Property, matches: Matches, count: number): Promise<void> {
  let hasOpened = false
  for (let index = 0; index < count; index++) {
    const spots = matches.spotsOf(index)
    hasOpened ||= spots.length > 1
    const found = await property(spots)
    if (found) {
      const shrunk = await shrinkFinding(found, property, matches)
      const size =
        lengthOf(shrunk) < lengthOf(found) ? `Shrunk from ${lengthOf(found)} calls to ${lengthOf(shrunk)}. ` : ''
      const repeat = `Repeat it with ${show({ seed: matches.seed, matches: index + 1 })}.`
      throw new Error(`${formatFinding(shrunk)}\n\n${size}${repeat}`)
    }
    // A test runner's timeouts and reports need the event loop.
    await setImmediate()
  }
  if (!hasOpened) throw new Error('The engine opened no lobby, so there was nothing to check.')
}
