import { expect, it } from 'vitest'
import { pathOfSearch } from './pathOfSearch.js'

const [address, hash] = ['aB'.repeat(20), 'Cd'.repeat(32)]

it.each([
  [' #007 ', '/lobbies/7'],
  [`"0X${address}"`, `/players/0x${'ab'.repeat(20)}`],
  [address, `/players/0x${'ab'.repeat(20)}`],
  [`${hash}\r\n`, `/transactions/0x${'cd'.repeat(32)}`],
  [`0x${address}0`, undefined],
  ['', undefined],
])('finds the page of %j', (text, path) => {
  expect(pathOfSearch(text)).toBe(path)
})
