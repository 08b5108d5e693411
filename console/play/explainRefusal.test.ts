import { encodeErrorResult, parseAbi, zeroAddress } from 'viem'
import { expect, it } from 'vitest'
import { bonesAbi } from '../../engine/index.js'
import { explainRefusal } from './explainRefusal.js'

const abi = [...bonesAbi, ...parseAbi(['error Error(string)', 'error Checkmate()'])]

it.each([
  ['NotYourTurn', [zeroAddress, zeroAddress], /^It is no longer your turn/],
  ['WrongStake', [1n, 2n], /^The game refuses that: wrong stake \(1, 2\)\.$/],
  ['Error', ['No room'], /^The game refuses that: No room$/],
  ['Checkmate', [], /an error of its own \(0x\w{8}\)/],
])('explains %s', (errorName, args, sentence) => {
  expect(explainRefusal({ message: 'reverted', data: encodeErrorResult({ abi, errorName, args }) })).toMatch(sentence)
})

it("passes on the node's words when nothing reverted", () => {
  expect(explainRefusal({ message: 'nonce too low' })).toMatch(/^Another tab/)
  expect(explainRefusal({ message: 'out of gas', data: '0x' })).toBe('The chain refuses that: out of gas')
})
