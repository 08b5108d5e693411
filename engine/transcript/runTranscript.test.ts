import { pad } from 'viem'
import { expect, it } from 'vitest'
import { actionEntropy, foldTranscript } from './hashes.js'
import { encodePacket } from './packet.js'
import { runTranscript, traceTranscript } from './runTranscript.js'

const [root, opening, luck] = [pad('0x01'), pad('0x02'), pad('0x03')]
const packet = (...opcodes) => encodePacket(opcodes.map((opcode) => ({ opcode, operand: 0 })))

/** A game that only notes what it is told. Opcode 2 merges, 3 ends the run, and 4 is unknown. */
const rules = {
  grammar: { 2: { limit: 2 } },
  isInstruction: ({ opcode }) => opcode < 4,
  begin: (_, entropy) => ({ entropies: [entropy], done: '', end: null }),
  openGroup(run, _, { entropy }) {
    run.entropies.push(entropy)
    run.done += '('
    return ({ opcode }) => Object.assign(run, { done: run.done + opcode, end: opcode === 3 ? 'QUIT' : null })
  },
  endMalformed: (run) => Object.assign(run, { end: 'MALFORMED' }),
  endOf: ({ end }) => end,
  pack: ({ done }) => done,
}
const run = (...words) => runTranscript(rules, { root, words }).run

it('begins from the entropy of the first word, and runs each packet with that of its randomness', () => {
  const words = [opening, packet(1), luck, packet(1), luck]
  expect(run(...words).entropies).toEqual(
    [1, 3, 5].map((count) => actionEntropy(foldTranscript(root, words.slice(0, count)))),
  )
})

it.each([
  ['merges within a packet, and not across two', [packet(2, 2, 2), luck, packet(2), luck], '(22(2(2', null],
  ['does not run a packet that lacks its randomness', [packet(1), luck, packet(3)], '(1', null],
  ['validates a packet whole before any of it runs', [packet(1), luck, packet(1, 3, 4), luck], '(1', 'MALFORMED'],
  ['stops at an ending, and never decodes what follows', [packet(1, 3, 1), luck, packet(4), luck], '(1(3', 'QUIT'],
])('%s, and folds every word', (_, rest, done, end) => {
  const words = [opening, ...rest]
  expect(runTranscript(rules, { root, words })).toMatchObject({ run: { done, end }, fold: foldTranscript(root, words) })
})

it('traces the beginning, each instruction, and a malformed packet once', () => {
  expect(
    traceTranscript(rules, { root, words: [opening, packet(1, 2, 2), luck, packet(4), luck, pad('0x'), luck] }),
  ).toEqual([
    { packet: null, instruction: null, result: '' },
    { packet: 0, instruction: 0, result: '(1' },
    { packet: 0, instruction: 1, result: '(1(2' },
    { packet: 0, instruction: 2, result: '(1(22' },
    { packet: 1, instruction: null, result: '(1(22' },
  ])
})

it('refuses an empty transcript', () => {
  expect(() => run()).toThrow('this one is empty')
})
