import { describe, expect, it } from 'vitest'
import { restSeconds } from './restSeconds.js'

const restsAfter = (outcome) => [1, 2, 3, 5000].map((attempts) => restSeconds(outcome, attempts))

describe('restSeconds', () => {
  it('doubles up to ten minutes for a refusal, and half a minute for a fault', () => {
    expect(restsAfter({ status: 'REFUSED' })).toEqual([1, 2, 4, 600])
    expect(restsAfter({ status: 'FAILED' })).toEqual([1, 2, 4, 30])
  })

  it('does not pay for the same revert twice a minute', () => {
    expect(restsAfter({ status: 'FAILED', gasUsed: 50_000n })).toEqual([1, 2, 4, 600])
  })
})
