import { parseValue } from 'graphql'
import { describe, expect, it } from 'vitest'
import { scalars } from './scalars.js'

const refused = expect.objectContaining({ extensions: { code: 'BAD_USER_INPUT' } })

describe('BigInt', () => {
  it.each([
    ['42', 42n],
    [' 42\n', 42n],
    [42, 42n],
    [String(2n ** 256n), 2n ** 256n],
  ])('reads the variable %j', (input, value) => {
    expect(scalars.BigInt.parseValue(input)).toBe(value)
  })

  it.each(['', ' ', '0x10', '1e3', '1.0', '1 2', 1.5, 2 ** 53, true, [1], {}])('refuses the variable %j', (input) => {
    expect(() => scalars.BigInt.parseValue(input)).toThrow(refused)
  })

  it('keeps every digit of an integer literal', () => {
    expect(scalars.BigInt.parseLiteral(parseValue('9007199254740993'))).toBe(9007199254740993n)
  })

  it.each(['1.0', 'true', 'ONE', '"one"'])('refuses the literal %s, and shows it', (literal) => {
    expect(() => scalars.BigInt.parseLiteral(parseValue(literal))).toThrow(`${literal} is not a valid BigInt.`)
  })
})

describe('Address and Bytes', () => {
  it('take any letter case and stray spaces', () => {
    expect(scalars.Address.parseValue(` 0X${'Ab'.repeat(20)} `)).toBe(`0x${'ab'.repeat(20)}`)
    expect(scalars.Bytes.parseValue(' 0XAbCD ')).toBe('0xabcd')
    expect(scalars.Bytes.parseValue('0x')).toBe('0x')
  })

  it.each(['0x', 'ab'.repeat(20), `0x${'ab'.repeat(21)}`, `0x${'zz'.repeat(20)}`, 1])(
    'refuse the address %j',
    (input) => {
      expect(() => scalars.Address.parseValue(input)).toThrow(refused)
    },
  )

  it.each(['', '0xabc', 'abcd', 12])('refuse the bytes %j', (input) => {
    expect(() => scalars.Bytes.parseValue(input)).toThrow(refused)
  })
})
