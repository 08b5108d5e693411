import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { firstFees, raisedFees, readMarket } from './fees.js'
import { nextVersion } from './nextVersion.js'
import { shareOut } from './packCalls.js'
import { readAnswer } from './signVersion.js'

const wei = fc.oneof(fc.bigInt(1n, 30n), fc.bigInt(1n, 10n ** 12n))
const markets = fc.record({ baseFee: fc.option(wei, { nil: undefined }), tip: wei })
const check = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 500 })

describe('fees', () => {
  it('rise by a tenth in both fields or not at all, and never pass the cap', () => {
    check(markets, markets, wei, (first, later, cap) => {
      const last = firstFees(first, cap)
      const raised = raisedFees(last, later, cap)
      if (!raised) return void expect(last.maxFeePerGas * 11n + 10n).toBeGreaterThan(cap * 10n)
      for (const field in last) expect(raised[field] * 10n).toBeGreaterThanOrEqual(last[field] * 11n)
      expect(raised.maxPriorityFeePerGas <= raised.maxFeePerGas && raised.maxFeePerGas <= cap).toBe(true)
    })
  })

  it.each([
    ['a tip of its own', { baseFeePerGas: '0x64' }, '0x5', { baseFee: 195n, tip: 5n }],
    ['no way to ask for a tip', { baseFeePerGas: '0x64' }, undefined, { baseFee: 100n, tip: 100n }],
    ['no base fee', {}, undefined, { baseFee: undefined, tip: 200n }],
  ])('are read from a node with %s', async (_, block, tip, market) => {
    const answers = {
      eth_getBlockByNumber: { number: '0x1', gasLimit: '0x10', ...block },
      eth_gasPrice: '0xc8',
      eth_maxPriorityFeePerGas: tip,
    }
    const rpc = { request: async (method) => answers[method] ?? Promise.reject(new Error('Method not found')) }
    expect(await readMarket(rpc)).toEqual({ block: 1n, gasLimit: 16, ...market })
  })

  it('are shared out exactly, and never to a call that was left out', () => {
    check(wei, fc.array(fc.nat(5), { minLength: 1 }), (total, weights) => {
      const shares = shareOut(total, weights)
      expect(shares.reduce((sum, share) => sum + share)).toBe(total)
      if (weights.some(Boolean)) expect(shares.filter((share, index) => share > 0n && !weights[index])).toEqual([])
    })
  })
})

describe('nextVersion', () => {
  const same = { maxFeePerGas: 100n, maxPriorityFeePerGas: 10n }
  const raised = { maxFeePerGas: 113n, maxPriorityFeePerGas: 12n }
  const generous = { maxFeePerGas: 400n, maxPriorityFeePerGas: 40n }
  const today = { maxFeePerGas: 90n, maxPriorityFeePerGas: 10n }
  const next = ({ answer = 'ACCEPTED', block = 11n, baseFee = 40n, holds = true, fees = same, ...rest }) =>
    nextVersion({
      last: { ...fees, answer, sentBlock: 10n },
      holdsLast: holds,
      holdsAny: holds,
      market: { block, baseFee, tip: 10n },
      cap: 1000n,
      ...rest,
    })

  it.each([
    ['waits for a fair offer', {}, 'wait'],
    ['waits through a halt, whatever the base fee', { block: 10n, baseFee: 500n }, 'wait'],
    ['raises one that three blocks passed over', { block: 13n }, raised],
    ['jumps to a base fee that has risen', { baseFee: 300n }, { ...raised, maxFeePerGas: 610n }],
    ['raises one that was dropped', { holds: false }, raised],
    ['does not raise what a fee cannot cure', { holds: false, answer: 'UNFUNDED' }, 'repeat'],
    ['does not raise what no node has answered', { holds: false, answer: null, block: 99n }, 'repeat'],
    ['stops raising one that is dropped again and again', { holds: false, fees: generous }, 'repeat'],
    ['stops raising one that waits behind a lower nonce', { block: 13n, fees: generous }, 'wait'],
    [
      'goes on raising the lowest nonce',
      { block: 13n, fees: generous, isNext: true },
      { maxFeePerGas: 451n, maxPriorityFeePerGas: 46n },
    ],
    ['lowers an offer that the key cannot afford', { holds: false, answer: 'UNFUNDED', fees: generous }, today],
    ['waits at the cap', { block: 13n, cap: 105n }, 'wait'],
    ['repeats a dropped one at the cap', { holds: false, cap: 105n }, 'repeat'],
    ['changes a dropped one at the cap', { holds: false, hasChanged: true, cap: 105n }, same],
  ])('%s', (_, standing, expected) => {
    expect(next(standing)).toEqual(expected)
  })
})

it.each([
  ['already known', 'ACCEPTED'],
  ['transaction already imported', 'ACCEPTED'],
  ['AlreadyKnown', 'ACCEPTED'],
  ['nonce too low: next nonce 5, tx nonce 4', 'NONCE_USED'],
  ['OldNonce, Current nonce: 5', 'NONCE_USED'],
  ['replacement transaction underpriced', 'UNDERPRICED'],
  ['max fee per gas less than block base fee', 'UNDERPRICED'],
  ['FeeTooLow', 'UNDERPRICED'],
  ['insufficient funds for gas * price + value', 'UNFUNDED'],
  ['Upfront cost exceeds account balance', 'UNFUNDED'],
  ['nonce too high', null],
  ['txpool is full', null],
  ['exceeds block gas limit', 'REJECTED'],
])('reads "%s" as %s', (words, answer) => {
  expect(readAnswer(words)).toBe(answer)
})
