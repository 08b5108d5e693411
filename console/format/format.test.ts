import fc from 'fast-check'
import { maxUint256, parseUnits } from 'viem'
import { describe, expect, it } from 'vitest'
import { formatAmount, percentOf } from './formatAmount.js'
import { formatDuration, formatTime } from './formatTime.js'
import { withoutBidi } from './withoutBidi.js'

describe('an amount', () => {
  it.each([
    ['0', 18, '0'],
    ['1', 18, '0.000000000000000001'],
    ['-1234500000', 6, '−1,234.5'],
    ['1000', 0, '1,000'],
    ['1000', null, '1,000'],
  ])('of %s with %s decimals reads %s', (amount, decimals, text) => {
    expect(formatAmount(amount, decimals)).toBe(text)
  })

  it('reads back as itself, at any size', () => {
    const amounts = fc.bigInt({ min: -maxUint256, max: maxUint256 })
    const readsBack = fc.property(amounts, fc.integer({ min: 0, max: 255 }), (amount, decimals) => {
      const text = formatAmount(amount, decimals).replaceAll(',', '').replace('−', '-')
      expect(parseUnits(text, decimals)).toBe(amount)
    })
    fc.assert(readsBack, { seed: 7 })
  })

  it('is a share of another, rounded down, and of nothing is none', () => {
    expect([percentOf(maxUint256 - 1n, maxUint256), percentOf('1', '3'), percentOf('0', '0')]).toEqual([
      99.99, 33.33, 0,
    ])
  })
})

describe('a time', () => {
  it('has at most two units', () => {
    expect([-5, 0, 59, 60, 3_725, 90_000].map(formatDuration)).toEqual(['0s', '0s', '59s', '1m', '1h 2m', '1d 1h'])
  })

  it('is in UTC, or a number if no calendar has it', () => {
    expect(['86399', '18446744073709551615'].map(formatTime)).toEqual(['1970-01-01 23:59:59', '18446744073709551615'])
  })
})

it('marks bidi characters in keys and values, and leaves right-to-left letters', () => {
  expect(withoutBidi({ 'a\u202e': [1, null, { b: '\u2067שלום' }] })).toEqual({
    'a\ufffd': [1, null, { b: '\ufffdשלום' }],
  })
})
