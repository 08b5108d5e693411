import { describe, expect, it } from 'vitest'
import { restSeconds } from './restSeconds.js'

const restsAfter = (last, tries = [1, 2, 3, 5000]) =>
  tries.map((attempts) => restSeconds({ lane: 'MOVE', ...last }, attempts))

describe('restSeconds', () => {
  it('doubles up to ten minutes for a refusal, and half a minute for a fault', () => {
    expect(restsAfter({ status: 'REFUSED' })).toEqual([1, 2, 4, 600])
    expect(restsAfter({ status: 'FAILED' })).toEqual([1, 2, 4, 30])
  })

  it('stops asking twice a minute about randomness that never comes, and payments with no budget', () => {
    expect(restsAfter({ status: 'LEFT' }, [120, 121])).toEqual([30, 21_600])
    expect(restsAfter({ status: 'OVER_BUDGET', lane: 'PAYMENT' }, [20, 21])).toEqual([30, 600])
    expect(restsAfter({ status: 'OVER_BUDGET' })).toEqual([1, 2, 4, 30])
  })

  it('does not pay for the same revert twice a minute', () => {
    expect(restsAfter({ status: 'FAILED', hasCost: true })).toEqual([1, 2, 4, 600])
  })

  it('tries a payment that stays refused four times a day', () => {
    expect(restsAfter({ status: 'REFUSED', lane: 'PAYMENT' }, [1, 4, 5, 6, 10, 5000])).toEqual([
      1, 8, 32, 128, 21_600, 21_600,
    ])
  })
})
