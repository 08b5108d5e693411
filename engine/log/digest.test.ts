import { createHash } from 'node:crypto'
import { concat, getAddress, pad } from 'viem'
import { describe, expect, it } from 'vitest'
import { emptyTail, nextDigest } from './digest.js'

const hub = `0x${'ab'.repeat(20)}`
const previous = emptyTail(1, hub).digest
const dataOf = ({ seq = '0x00', digest = '0x', rest = '0x07' }) =>
  concat([pad(seq), pad(digest, { dir: 'right' }), pad(rest)])
const log = { topics: [pad('0x01'), pad('0x02')], data: dataOf({}), blockNumber: 5n }

describe('emptyTail', () => {
  it('is 24 bytes that depend on the chain and the contract, and not on letter case', () => {
    expect(emptyTail(1, hub)).toEqual({ count: 0n, digest: expect.stringMatching(/^0x[0-9a-f]{48}$/) })
    expect(emptyTail(1, getAddress(hub)).digest).toBe(previous)
    expect(emptyTail(2, hub).digest).not.toBe(previous)
    expect(emptyTail(1, `0x${'cd'.repeat(20)}`).digest).not.toBe(previous)
  })
})

describe('nextDigest', () => {
  const digest = nextDigest(previous, log)

  it('changes with what came before, the topics, the block and the data', () => {
    const digests = [
      digest,
      nextDigest(digest, log),
      nextDigest(previous, { ...log, topics: [pad('0x01'), pad('0x03')] }),
      nextDigest(previous, { ...log, blockNumber: 6n }),
      nextDigest(previous, { ...log, data: dataOf({ seq: '0x01' }) }),
      nextDigest(previous, { ...log, data: dataOf({ rest: '0x08' }) }),
    ]
    expect(new Set(digests).size).toBe(digests.length)
  })

  it('does not depend on the digest that the log carries', () => {
    expect(nextDigest(previous, { ...log, data: dataOf({ digest }) })).toBe(digest)
  })

  it("gives the same with the caller's own SHA-256", () => {
    const sha256 = (message) => `0x${createHash('sha256').update(message.slice(2), 'hex').digest('hex')}`
    expect(nextDigest(previous, log, sha256)).toBe(digest)
  })
})
