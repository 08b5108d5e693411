import { expect, it } from 'vitest'
import { bytes, duration, prizeTable, tokenAmount } from './tournamentFlags.js'

const read = (type, ...texts) => texts.map((text) => type.safeParse(text).data)
const refused = (type, ...texts) => expect(read(type, ...texts)).toEqual(texts.map(() => undefined))

it('reads durations', () => {
  expect(read(duration, '90', ' 10M ', '1h30m', '1.5 hours', '"2 days"')).toEqual([90, 600, 5400, 5400, 172_800])
  refused(duration, '', '-5', '1.5', '1h30', '3 months', '5ms', '99999d')
})

it('reads prizes as percentages', () => {
  for (const text of ['60,30,10', '60%, 30%, 10%', '60/30/10', '60 30 10', '60 % 30 % 10 %']) {
    expect(prizeTable.parse(text), text).toEqual([6000, 3000, 1000])
  }
  expect(read(prizeTable, '100', '33.34,33.33,33.33')).toEqual([[10_000], [3334, 3333, 3333]])
  refused(prizeTable, '', '6000,4000', '60,,40', '99.999,0.001', 'half')
})

it('reads amounts, and refuses one that could mean two things', () => {
  expect(read(tokenAmount, '10', ' 2.5 ', '1_000', '.5')).toEqual(['10', '2.5', '1000', '.5'])
  refused(tokenAmount, '', '1,000', '-1', '1e18')
})

it('reads bytes', () => {
  expect(read(bytes, '0XAB', 'ab', '0x')).toEqual(['0xab', '0xab', '0x'])
  refused(bytes, '0xa', 'zz')
})
