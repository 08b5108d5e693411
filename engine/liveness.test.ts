import {
  encodeAbiParameters,
  encodeFunctionResult,
  encodePacked,
  getAddress,
  keccak256,
  pad,
  parseAbiParameters,
  toFunctionSelector,
  toHex,
  zeroAddress,
  zeroHash,
} from 'viem'
import { describe, expect, it } from 'vitest'
import { pvpLivenessAbi } from './generated/abis.js'
import {
  decodeLivenessAction,
  decodeLivenessStatus,
  encodeLivenessAction,
  findDueWait,
  getDueWaits,
  livenessInterfaceId,
  livenessTags,
} from './liveness.js'

const alice = `0x${'a1'.repeat(20)}`
const bob = `0x${'b0'.repeat(20)}`
const actions = ['SKIP', 'FORFEIT', 'RESIGN', 'ADVANCE']

const alicesWait = { kind: 'PLAYER_ACTION', actor: alice, subject: pad('0x01'), dueAt: 100n, forfeitAt: 200n }
const bobsWait = { kind: 'PLAYER_REVEAL', actor: bob, subject: pad('0x02'), dueAt: 0n, forfeitAt: 150n }
const timer = { kind: 'TIMED_ADVANCE', actor: zeroAddress, subject: pad('0x03'), dueAt: 120n, forfeitAt: 0n }
const waits = [alicesWait, bobsWait, timer]

describe('the constants of the standard', () => {
  it.each(actions)('tags %s with the hash of its name', (action) => {
    expect(livenessTags[action]).toBe(keccak256(toHex(`PvpLiveness.${action}`)).slice(0, 10))
  })

  it('identifies the interface by the selector of its one function', () => {
    expect(livenessInterfaceId).toBe(toFunctionSelector('liveness(uint8,bytes,bytes)'))
  })
})

describe('liveness actions', () => {
  it.each(actions)('packs %s as tag then subject, and reads it back', (action) => {
    const subject = keccak256(toHex(action))
    const data = encodeLivenessAction(action, subject)
    expect(data).toBe(encodePacked(['bytes4', 'bytes32'], [livenessTags[action], subject]))
    expect(decodeLivenessAction(data)).toEqual({ action, subject })
  })

  it('pads an address in lower case, and defaults to the zero subject', () => {
    expect(encodeLivenessAction('FORFEIT', getAddress(alice))).toBe(`0xe04af859${pad(alice).slice(2)}`)
    expect(encodeLivenessAction('RESIGN')).toBe(`0x1fbe2408${zeroHash.slice(2)}`)
  })

  it('names a wrong action or subject', () => {
    expect(() => encodeLivenessAction('skip')).toThrow('"skip" is not a liveness action')
    expect(() => encodeLivenessAction('toString')).toThrow('is not a liveness action')
    expect(() => encodeLivenessAction('SKIP', '0x1234')).toThrow('"0x1234" is neither an address nor 32 bytes')
  })

  it('finds no action in data of another length or with another tag', () => {
    const skip = encodeLivenessAction('SKIP')
    for (const data of ['0x', skip.slice(0, -2), `${skip}00`, `0xdeadbeef${skip.slice(10)}`]) {
      expect(decodeLivenessAction(data)).toBeUndefined()
    }
  })
})

describe('decodeLivenessStatus', () => {
  const plain = parseAbiParameters(
    'uint8, (uint8 kind, address actor, bytes32 subject, uint64 dueAt, uint64 forfeitAt)[]',
  )
  const numbered = waits.map((wait, kind) => ({ ...wait, kind }))

  it.each([0, 1, 3])('reads %i waits from one struct and from two plain values', (count) => {
    for (const supported of [0, 7, 15]) {
      const result = { supported, waits: numbered.slice(0, count) }
      const expected = { supported, waits: waits.slice(0, count) }
      const struct = encodeFunctionResult({ abi: pvpLivenessAbi, functionName: 'liveness', result })
      expect(decodeLivenessStatus(struct)).toEqual(expected)
      expect(decodeLivenessStatus(encodeAbiParameters(plain, [supported, result.waits]))).toEqual(expected)
    }
  })

  it('keeps a wait of a kind that it does not know', () => {
    const result = encodeAbiParameters(plain, [1, [{ ...alicesWait, kind: 9 }]])
    expect(decodeLivenessStatus(result).waits).toEqual([{ ...alicesWait, kind: 'UNKNOWN' }])
  })

  it('throws for a result of neither shape', () => {
    expect(() => decodeLivenessStatus('0x')).toThrow()
    expect(() => decodeLivenessStatus(pad('0x01'))).toThrow()
  })
})

describe('getDueWaits', () => {
  it.each([
    [100n, []],
    [101n, [alicesWait]],
    [121n, [alicesWait, timer]],
    [150n, [alicesWait, timer]],
    [151n, waits],
  ])('at %s gives the waits with a deadline strictly behind', (now, due) => {
    expect(getDueWaits({ waits }, now)).toEqual(due)
  })

  it('never gives a wait without deadlines', () => {
    expect(getDueWaits({ waits: [{ dueAt: 0n, forfeitAt: 0n }] }, 2n ** 64n)).toEqual([])
  })
})

describe('findDueWait', () => {
  it.each([
    ['no skip at the deadline itself', 'SKIP', zeroHash, 100n, undefined],
    ['a skip a second later', 'SKIP', zeroHash, 101n, alicesWait],
    ["a skip by the wait's subject", 'SKIP', alicesWait.subject, 101n, alicesWait],
    ["no skip by the player's address", 'SKIP', pad(alice), 101n, undefined],
    ['no skip of a wait without a due time', 'SKIP', bobsWait.subject, 999n, undefined],
    ['no skip of a wait without an actor', 'SKIP', timer.subject, 999n, undefined],
    ['no forfeit at the deadline itself', 'FORFEIT', zeroHash, 150n, undefined],
    ['the forfeit that qualifies', 'FORFEIT', zeroHash, 151n, bobsWait],
    ['the first of two forfeits', 'FORFEIT', zeroHash, 201n, alicesWait],
    ["a forfeit by the player's address", 'FORFEIT', pad(bob), 201n, bobsWait],
    ["no forfeit by the wait's subject", 'FORFEIT', bobsWait.subject, 201n, undefined],
    ['an advance of a wait without an actor', 'ADVANCE', zeroHash, 121n, timer],
    ["no advance of a player's wait", 'ADVANCE', alicesWait.subject, 999n, undefined],
    ['no wait for a resignation', 'RESIGN', zeroHash, 999n, undefined],
  ])('finds %s', (_, action, subject, now, expected) => {
    expect(findDueWait(waits, { action, subject }, now)).toBe(expected)
  })
})
