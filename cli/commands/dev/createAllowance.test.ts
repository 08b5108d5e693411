import { expect, it } from 'vitest'
import { createAllowance } from './createAllowance.js'

it('refills with time up to its burst, and charges nothing for a refusal', () => {
  let now = 0
  const spend = createAllowance('calls', { burst: 5, perSecond: 2 }, () => now)
  spend(4)
  expect(() => spend(2)).toThrow('Too many calls: the limit is 2 a second, or 5 at once.')
  spend()
  expect(spend).toThrow('Too many')
  now = 500
  spend()
  expect(spend).toThrow('Too many')
  now = 3_600_000
  expect(() => spend(6)).toThrow('Too many')
  spend(5)
})
