import { expect, it } from 'vitest'
import { isExecutionFailure, RpcError } from './rpcErrors.js'

const failure = (message) => new RpcError('RPC endpoint', { code: -32000, message })

// Taken for the provider's fault, such a call would be retried for ever, and the replay waits for a game's `rules()`.
it.each([
  'execution reverted',
  'out of gas',
  'invalid opcode: INVALID',
  'invalid jump destination',
  'stack underflow (0 <=> 2)',
  'stack limit reached 1024 (1023)',
  'return data out of bounds',
  'gas uint64 overflow',
])('takes geth’s "%s" for a failure of the call itself', (message) => {
  expect(isExecutionFailure(failure(message))).toBe(true)
})

it.each(['header not found', 'missing trie node', 'request limit reached', 'execution aborted (timeout = 5s)'])(
  'takes "%s" for a failure of the provider',
  (message) => {
    expect(isExecutionFailure(failure(message))).toBe(false)
  },
)
