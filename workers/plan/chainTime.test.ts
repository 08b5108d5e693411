import { expect, it } from 'vitest'
import { resumedAt } from './chainTime.js'

const at = (head, seconds) => ({ head, seenAt: new Date(seconds * 1000) })

it('counts a halt by the clock, and does not shorten its grace while a rollup fills the gap with backdated blocks', () => {
  const resumed = resumedAt({ ...at(1000n, 1000), resumedAt: 0n }, at(1002n, 4600), 60)
  expect(resumed).toBe(4600n)
  expect(resumedAt({ ...at(1002n, 4600), resumedAt: resumed }, at(1100n, 4601), 60)).toBe(4600n)
})
