import { createHash } from 'node:crypto'
import fc from 'fast-check'
import { numberToHex, toHex, zeroHash } from 'viem'
import { expect, it } from 'vitest'
import { actionEntropy, foldTranscript, foldWord, startFold, transcriptRoot } from './hashes.js'

const word = fc.uint8Array({ minLength: 32, maxLength: 32 }).map((bytes) => toHex(bytes))
const check = (...args) => fc.assert(fc.property(...args), { seed: 1 })
const sha256 = (domain, ...parts) =>
  `0x${parts.reduce((hash, part) => hash.update(part.slice(2), 'hex'), createHash('sha256').update(domain)).digest('hex')}`

it('binds a root to its chain, hub, lobby and seat', () => {
  check(fc.nat(), word, word, fc.nat(3), (chainId, address, id, seat) => {
    const hub = address.slice(0, 42)
    const parts = [numberToHex(chainId, { size: 32 }), hub, id, `0x0${seat}`]
    expect(transcriptRoot({ chainId, hub, lobbyId: BigInt(id), seat })).toBe(sha256('potkeeper.root.1', ...parts))
  })
})

it('folds words in order, and draws entropy in a domain of its own', () => {
  check(word, fc.array(word), (root, words) => {
    const fold = words.reduce((sofar, one) => sha256('potkeeper.fold.1', sofar, one), root)
    expect([words.reduce(foldWord, root), foldTranscript(root, words)]).toEqual([fold, fold])
    expect(actionEntropy(fold)).toBe(sha256('potkeeper.luck.1', fold))
  })
})

it('keeps two running folds apart', () => {
  check(word, word, word, (first, second, next) => {
    const folds = [startFold(first), startFold(second)]
    for (const fold of folds) fold.add(next)
    expect(folds.map((fold) => fold.entropy())).toEqual(
      [first, second].map((root) => actionEntropy(foldWord(root, next))),
    )
  })
})

it.each(['0x', '0x01', `${zeroHash}00`, `0x${'é'.repeat(64)}`, '0'.repeat(66)])('refuses to fold %s', (odd) => {
  expect(() => foldWord(zeroHash, odd)).toThrow('is not a word of 32 bytes')
  expect(() => foldTranscript(odd, [])).toThrow('is not a word of 32 bytes')
})
