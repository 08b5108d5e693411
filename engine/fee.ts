/**
 * The hub's fee on a pot, rounded down, and what is left for the players.
 *
 * @example
 * splitPot(1000n, 200) // { fee: 20n, distributable: 980n }
 */
export function splitPot(pot: bigint, feeBps: number): { fee: bigint; distributable: bigint } {
  const fee = (pot * BigInt(feeBps)) / 10_000n
  return { fee, distributable: pot - fee }
}
