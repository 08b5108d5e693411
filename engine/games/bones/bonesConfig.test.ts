import fc from 'fast-check'
import { encodeAbiParameters, maxUint256, parseAbiParameters } from 'viem'
import { expect, it } from 'vitest'
import { bonesConfigCodec } from './bonesConfig.js'

const words = (...values) => encodeAbiParameters(parseAbiParameters('uint256, uint256'), values)

it('writes and reads any config as the ABI does', () => {
  const property = fc.property(fc.bigInt(0n, maxUint256), fc.nat(65_535), (requiredStake, turnSeconds) => {
    const data = words(requiredStake, turnSeconds)
    expect(bonesConfigCodec.encode({ requiredStake, turnSeconds })).toBe(data)
    expect(bonesConfigCodec.decode(data)).toEqual({ requiredStake, turnSeconds })
  })
  fc.assert(property, { seed: 1 })
})

it.each([
  ['no bytes', '0x'],
  ['a byte too few', words(1, 30).slice(0, -2)],
  ['a byte too many', `${words(1, 30)}00`],
  ['a clock beyond 16 bits', words(1, 65_536 + 30)],
])('refuses to read %s', (_, data) => {
  expect(() => bonesConfigCodec.decode(data)).toThrow('Expected the 64 bytes')
})

it.each([-1, 1.5, 65_536, undefined])('refuses to write a clock of %s', (turnSeconds) => {
  expect(() => bonesConfigCodec.encode({ requiredStake: 1n, turnSeconds })).toThrow(`turnSeconds is ${turnSeconds}`)
})
