import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { expect, it } from 'vitest'
import { toCsv } from './toCsv.js'

const cellOf = async (value) =>
  (await text(Readable.from([{ someValue: value }]).pipe(toCsv(['someValue'])))).replace(/^some_value\n|\n$/g, '')

it.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1+2', "'-1+2"],
  [-5, '-5'],
  [-123_456_789_012, "'-123456789012"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' =1+1', "' =1+1"],
  ['a;=1+1', '"a;=1+1"'],
  ['1e5', "'1e5"],
  ['007', "'007"],
  ['1.2.3', "'1.2.3"],
  [10n ** 18n + 1n, "'1000000000000000001"],
  ['123456789012', "'123456789012"],
  [12_345_678_901n, '12345678901'],
  [0, '0'],
  [false, 'false'],
  [null, ''],
  [`0x${'12'.repeat(32)}`, `0x${'12'.repeat(32)}`],
  [{ say: 'é, "no"' }, '"{""say"":""é, \\""no\\""""}"'],
  [new Date(0), '1970-01-01T00:00:00.000Z'],
])('writes %o as %s', async (value, cell) => {
  expect(await cellOf(value)).toBe(cell)
})

it('cuts a cell that Excel could not hold', async () => {
  expect(await cellOf('a'.repeat(40_000))).toBe(`${'a'.repeat(32_000)}…`)
})
