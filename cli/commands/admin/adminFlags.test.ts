import { expect, it } from 'vitest'
import { account, basisPoints, minPot, uint256 } from './adminFlags.js'

it.each([
  ['250', 250],
  [' "250 BPS" ', 250],
  ['2.5%', 250],
  ['.07 %', 7],
  ['0.290%', 29],
  ['0%', 0],
  ['10,000', 10_000],
  ...['2.5', '2,5', '0.001%', '101%', '10001', '-1', '%', '', '1e2'].map((text) => [text, undefined]),
])('reads the rate "%s" as %s', (text, bps) => {
  expect(basisPoints.safeParse(text).data).toBe(bps)
})

it("keeps every digit of a subscription's id", () => {
  expect(uint256.parse(`${2n ** 256n - 1n}`)).toBe(2n ** 256n - 1n)
  expect(uint256.safeParse(`${2n ** 256n}`).success).toBe(false)
})

it('reads a least pot, and refuses half of one', () => {
  const token = `0x${'ab'.repeat(20)}`
  expect(minPot.parse(`${token.toUpperCase()} = 5_000_000`)).toEqual({ token, amount: 5_000_000n })
  for (const text of [token, `${token}=1.5`, `${token}=1=2`, 'USDC=5']) {
    expect(minPot.safeParse(text).success, text).toBe(false)
  }
})

it('refuses the zero address', () => {
  expect(account.safeParse('0'.repeat(40)).error.issues[0].message).toBe('must not be the zero address')
})
