/** In the contract's order, which counts from 1. */
export const rpsPicks = ['ROCK', 'PAPER', 'SCISSORS'] as const
export type RpsPick = (typeof rpsPicks)[number]

const prey: Record<RpsPick, RpsPick> = { ROCK: 'SCISSORS', PAPER: 'ROCK', SCISSORS: 'PAPER' }

export const beats = (pick: RpsPick, other: RpsPick): boolean => prey[pick] === other

export function pickToNumber(pick: RpsPick): number {
  const index = rpsPicks.indexOf(pick)
  if (index === -1) throw new TypeError(`${JSON.stringify(pick)} is no pick. Use ROCK, PAPER or SCISSORS.`)
  return index + 1
}

export function numberToPick(number: number): RpsPick {
  const pick = rpsPicks[number - 1]
  if (!pick) throw new RangeError(`${number} is no pick: the picks are 1, 2 and 3.`)
  return pick
}
