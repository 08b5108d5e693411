import { describe, expect, it } from 'vitest'
import { listProblems } from '../../engine/media/listProblems.js'
import { gamePolicySchema, policySchema } from './policySchema.js'

const token = `0x${'ab'.repeat(20)}`
const problemsOf = (policy, schema = policySchema) => listProblems(schema, policy, 'keeper').problems.join('\n')

describe('a policy', () => {
  it('takes amounts as people write them', () => {
    const written = {
      dayBudget: ' 1.5 ETH ',
      lobbyBudget: '.2ether',
      maxFeePerGas: '1_000 gwei',
      callBudget: 7n,
      lowBalance: 0,
      recordDays: 90,
      minPot: { [` ${token.toUpperCase()} `]: '1_000_000', Default: 5 },
      minClaim: 2n ** 200n,
      duties: ['Refund ', 'openMatch', ' SENDHOME'],
      maxSkips: undefined,
    }
    expect(policySchema.parse(written)).toStrictEqual({
      dayBudget: 15n * 10n ** 17n,
      lobbyBudget: 2n * 10n ** 17n,
      maxFeePerGas: 10n ** 12n,
      callBudget: 7n,
      lowBalance: 0n,
      recordDays: 90,
      minPot: { [token]: 1_000_000n, default: 5n },
      minClaim: 2n ** 200n,
      duties: ['refund', 'openMatch', 'sendHome'],
    })
  })

  it.each([
    [{ dayBudget: 1 }, /dayBudget.*'0\.5 eth'/],
    [{ dayBudget: '1 usd' }, /dayBudget.*'0\.5 eth'/],
    [{ callBudget: -1n }, /callBudget.*bigint of wei/],
    [{ minPot: 0.5 }, /minPot.*smallest unit/],
    [{ minPot: 1e30 }, /minPot.*smallest unit/],
    [{ minClaim: { usdc: 1n } }, /minClaim\.usdc.*token's address/],
    [{ minClaim: { [token]: 1n, [token.toUpperCase()]: 2n } }, /names a token twice/],
    [{ recordDays: 0 }, /recordDays.*1/],
    [{ duties: ['resign'] }, /duties.*forfeit/],
  ])('refuses %o', (policy, problem) => {
    expect(problemsOf(policy)).toMatch(problem)
  })

  it('has no fee cap for one game, as games share transactions', () => {
    expect(problemsOf({ maxFeePerGas: 1n }, gamePolicySchema)).toContain('maxFeePerGas')
  })
})
