import { expect, it } from 'vitest'
import { isCrossSiteWrite } from './isCrossSiteWrite.js'

it.each([
  ['curl', 'PUT', {}, false],
  ['the board', 'PUT', { origin: 'http://keeper.test:4350' }, false],
  ['the board, behind a proxy', 'PUT', { 'sec-fetch-site': 'same-origin', origin: 'https://ops.test' }, false],
  ['a link on another site', 'GET', { 'sec-fetch-site': 'cross-site' }, false],
  ['another site', 'POST', { 'sec-fetch-site': 'cross-site' }, true],
  ['another subdomain', 'PUT', { 'sec-fetch-site': 'same-site' }, true],
  ['another port', 'PATCH', { origin: 'http://keeper.test:3000' }, true],
  ['a sandboxed page', 'POST', { origin: 'null' }, true],
])('judges a request from %s', (_case, method, headers, expected) => {
  expect(isCrossSiteWrite({ method, headers: { host: 'Keeper.test:4350', ...headers } })).toBe(expected)
})
