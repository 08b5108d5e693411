import { expect, it } from 'vitest'
import { unwrap } from './endpoint.js'

it("cuts a node's long complaint between words, so that no part of a key is left", () => {
  const message = `${'no '.repeat(162)}key=0123456789abcdef0123456789abcdef`
  expect(() => unwrap('the node', { error: { message } })).toThrow(/^the node: (no ){162}…$/)
})
