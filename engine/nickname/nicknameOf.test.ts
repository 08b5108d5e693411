import { createHash } from 'node:crypto'
import { expect, it } from 'vitest'
import { nicknameOf } from './nicknameOf.js'
import { adjectives, nouns } from './words.js'

const address = '0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266'

it('gives the names that players already know', () => {
  expect(nicknameOf(address)).toBe('Mellow Tern')
  const names = Array.from({ length: 4000 }, (_, number) => nicknameOf(`0x${String(number).padStart(40, '0')}`))
  // They use every word, so the hash pins both lists.
  expect(new Set(names.flatMap((name) => name.split(' '))).size).toBe(512)
  expect(createHash('sha256').update(names.join()).digest('hex')).toBe(
    '91b385af73f480477c94dc2d4141a74fb4275f6bfbfa4bcb6acc12c3e5f83160',
  )
})

it('has 256 capitalised words of each kind', () => {
  for (const words of [adjectives, nouns]) expect(words).toMatch(/^(\s+[A-Z][a-z]+){256}$/)
})

it('takes any letter case, and stray spaces', () => {
  for (const typed of [address.toLowerCase(), address.toUpperCase(), ` ${address}\r\n`]) {
    expect(nicknameOf(typed)).toBe(nicknameOf(address))
  }
})

it.each(['', address.slice(2), address.slice(0, -1), `${address}00`, 'alice.eth', undefined])('refuses %j', (typed) => {
  expect(() => nicknameOf(typed)).toThrow(`"${typed}" is not an address`)
})
