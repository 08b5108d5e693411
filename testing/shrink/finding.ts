import { describeError } from '../../engine/printable.js'
import type { Spot } from '../play/createMatches.js'
import type { Call, Position } from '../play/position.js'

/** What is wrong at a position, or with a call there. */
export type Finding = { position: Position; problem: string; call?: Call }

/** Something that must hold everywhere. It gives the first place among the spots where it does not. */
export type Property = (spots: readonly Spot[]) => Promise<Finding | undefined>

/** A property that looks at one opened position at a time. `inspect` yields what is wrong, and only the first counts. */
export function atEachPosition(inspect: (position: Position) => Iterable<string | Finding>): Property {
  return atEachSpot(({ position }) => (position.lobby.phase === 'NONE' ? [] : inspect(position)))
}

export function atEachSpot(inspect: (spot: Spot) => Iterable<string | Finding>): Property {
  return async (spots) => {
    for (const spot of spots) {
      const { position } = spot
      try {
        const [found] = inspect(spot)
        if (found) return typeof found === 'string' ? { position, problem: found } : found
      } catch (error) {
        return { position, problem: `The check could not go on: ${describeError(error)}` }
      }
    }
    return undefined
  }
}

/** How many calls it takes to show a finding. */
export const lengthOf = ({ position, call }: Finding): number => position.depth + (call ? 1 : 0)
