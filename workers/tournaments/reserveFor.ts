import type { Action } from '../duty.js'

/** `GasAllowance.GAS`, and the 64th that each of the calls around it keeps back. */
const ALLOWANCE_GAS = 1_100_000

/**
 * The most that ending a round can add. Empty slots may carry it through every later round to the finish: that stores
 * about a match for every two players, reads and writes each player, and ranks each against each.
 */
const roundEndGas = (players: number): number => 100_000 + 25_000 * players + 300 * players ** 2

/**
 * The gas that a call must have at hand beyond what its simulation used. By the time that a result is mined it may be
 * the last of its round, and the game may refuse a cancel or a quote, which counts only with the whole allowance.
 */
export function reserveFor(action: Action): number {
  return action.kind === 'recordResult' ? ALLOWANCE_GAS + roundEndGas(action.playerCount) : 0
}
