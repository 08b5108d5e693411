/**
 * An amount in whole tokens, to its last digit. Without `decimals` it stays in the smallest unit.
 *
 * @example formatAmount('1234500000', 6) // '1,234.5'
 */
export function formatAmount(amount: string | bigint, decimals: number | null): string {
  const value = BigInt(amount)
  const places = decimals ?? 0
  const digits = String(value < 0n ? -value : value).padStart(places + 1, '0')
  const whole = digits.slice(0, digits.length - places).replace(/\B(?=(\d{3})+$)/g, ',')
  const fraction = digits.slice(digits.length - places).replace(/0+$/, '')
  return `${value < 0n ? '−' : ''}${whole}${fraction && `.${fraction}`}`
}

/** A part of a whole as a percentage, rounded down to a hundredth. It is for drawing and for shares, never for sums. */
export function percentOf(part: string | bigint | number, whole: string | bigint | number): number {
  return BigInt(whole) === 0n ? 0 : Number((BigInt(part) * 10_000n) / BigInt(whole)) / 100
}

export const sumOf = (amounts: readonly string[]): bigint => amounts.reduce((sum, one) => sum + BigInt(one), 0n)
