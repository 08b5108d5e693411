import { describe, expect, it } from 'vitest'
import { seededRandom } from '../../test/support/seededRandom.js'
import { createRangeSizer, LOGS_PER_RANGE } from './createRangeSizer.js'

/** Scans `blocks`, and counts the requests. */
function scan(sizer, blocks, isRefused, logsPerBlock = 0) {
  const requests = { served: 0, refused: 0, widest: 0 }
  for (let left = BigInt(blocks); left > 0n; ) {
    const width = sizer.width(left)
    if (isRefused(width)) {
      sizer.refused(width)
      requests.refused++
      continue
    }
    sizer.served(width, Number(width) * logsPerBlock)
    requests.served++
    requests.widest = Math.max(requests.widest, Number(width))
    left -= width
  }
  return requests
}

describe('createRangeSizer', () => {
  it('takes a quiet history in one request, and a busy one in pages of a fixed size', () => {
    const sizer = createRangeSizer()
    sizer.expect(200_000n, 2000)
    expect(scan(sizer, 200_000, () => false, 0.01).served).toBe(1)
    sizer.expect(20_000n, 100_000)
    expect(scan(sizer, 20_000, () => false, 5).widest * 5).toBe(LOGS_PER_RANGE)
  })

  it('settles under a limit, seldom tries it again, and widens once it is lifted', () => {
    const sizer = createRangeSizer()
    const limited = scan(sizer, 1_000_000, (width) => width > 500n)
    expect(limited.served).toBeLessThan((2 * 1_000_000) / 500)
    expect(limited.refused / limited.served).toBeLessThan(0.05)
    expect(scan(sizer, 1_000_000, () => false).served).toBeLessThan(60)
  })

  it('does not shrink to nothing when one request in ten fails at random', () => {
    const random = seededRandom('sizer')
    expect(scan(createRangeSizer(), 1_000_000, () => random.chance(0.1), 5).served).toBeLessThan(2 * 2000)
  })
})
