import { type Rejection, reject } from '../game/gameEngine.js'

const SHOWN = 20

/** A rejection with one sentence a line. */
export function rejectAll(problems: readonly string[]): Rejection {
  const more = problems.length > SHOWN ? [`And ${problems.length - SHOWN} more.`] : []
  return reject([...problems.slice(0, SHOWN).map((line) => line.replace(/\.?$/, '.')), ...more].join('\n'))
}
