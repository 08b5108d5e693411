import { describe, expect, it } from 'vitest'
import { findProblems } from './findProblems.js'

const key = { low: false, oldestPendingSeconds: 300, usedElsewhereAt: '13600' }
const queue = { paused: false, countedAt: '99940' }
const keeper = {
  running: true,
  seenAt: '100000',
  holding: null,
  dayBudget: '1000',
  daySpend: '899',
  openDuties: [{ status: 'DUE' }],
  keys: [key],
  queues: [queue],
  failures: { totalCount: 0 },
}
const health = { keeper, stuck: { totalCount: 0 }, divergences: { totalCount: 0 } }

describe('findProblems', () => {
  it('finds none just short of every threshold, nor for want of a keeper', () => {
    expect([findProblems(health), findProblems({ ...health, keeper: null })]).toEqual([[], []])
  })

  it('leads to the page that shows each', () => {
    expect(findProblems({ keeper: null, stuck: { totalCount: 1 }, divergences: { totalCount: 2 } })).toEqual([
      { text: '2 divergences', path: '/divergences' },
      { text: '1 stuck pot', path: '/operations' },
    ])
  })

  it.each([
    ['The keeper has stopped', { running: false, holding: 'It is behind.' }],
    ['The keeper is holding back', { holding: 'It is behind.' }],
    ['The gas budget is nearly spent', { daySpend: '900' }],
    ['Duties are over budget', { openDuties: [{ status: 'OVER_BUDGET' }] }],
    ['A key is low on gas money', { keys: [key, { ...key, low: true }] }],
    ['A transaction is not being mined', { keys: [{ ...key, oldestPendingSeconds: 301 }] }],
    ['A key was used elsewhere', { keys: [{ ...key, usedElsewhereAt: '13601' }] }],
    ['A queue is paused', { queues: [{ ...queue, paused: true }] }],
    ['A queue cannot be reached', { queues: [{ ...queue, countedAt: '99939' }] }],
    ['3 failed duties', { failures: { totalCount: 3 } }],
  ])('says: %s', (text, change) => {
    expect(findProblems({ ...health, keeper: { ...keeper, ...change } })).toEqual([{ text, path: '/operations' }])
  })
})
