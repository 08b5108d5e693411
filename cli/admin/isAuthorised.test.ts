import { expect, it } from 'vitest'
import { isAuthorised } from './isAuthorised.js'

const token = 'open: sesame'
const basic = (text) => `Basic ${btoa(text)}`

it.each([`Bearer ${token}`, `bearer  ${token}`, basic(`admin:${token}`), basic(`:${token} `)])('takes %s', (header) => {
  expect(isAuthorised(header, token)).toBe(true)
})

it.each([
  undefined,
  token,
  'Bearer ',
  'Bearer open',
  `Bearer ${token}!`,
  `Bearer ${token.toUpperCase()}`,
  `Digest ${token}`,
  `Basic ${token}`,
  basic(token),
  basic(`${token}:`),
])('refuses %s', (header) => {
  expect(isAuthorised(header, token)).toBe(false)
})
