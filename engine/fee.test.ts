import fc from 'fast-check'
import { maxUint256 } from 'viem'
import { describe, expect, it } from 'vitest'
import { splitPot } from './fee.js'

describe('splitPot', () => {
  it('takes nothing from a pot too small for a whole unit of fee', () => {
    expect(splitPot(49n, 200)).toEqual({ fee: 0n, distributable: 49n })
    expect(splitPot(50n, 200)).toEqual({ fee: 1n, distributable: 49n })
  })

  it('rounds the fee down and loses nothing, for any pot and rate', () => {
    const property = fc.property(fc.bigInt(0n, maxUint256), fc.nat(10_000), (pot, feeBps) => {
      const { fee, distributable } = splitPot(pot, feeBps)
      const roundedAway = pot * BigInt(feeBps) - fee * 10_000n
      expect(fee + distributable).toBe(pot)
      expect(roundedAway).toBeGreaterThanOrEqual(0n)
      expect(roundedAway).toBeLessThan(10_000n)
    })
    fc.assert(property, { seed: 1 })
  })
})
