import { expect, it } from 'vitest'
import { delveInstructions, encodePacket } from '../../engine/index.js'
import { labelMoves } from './labelMoves.js'

const unknownGame = { rules: 'mine@1', hasTranscripts: false, view: null }
const labelsOf = (...moves) => labelMoves(moves, unknownGame).map(({ label }) => label)

it('words the moves of a game that it has never heard of', () => {
  expect(
    labelsOf(
      { kind: 'DROP', column: 0 },
      { type: 'raiseBet', chipCount: '12', allIn: true, bluff: false, suit: 'RED_HEARTS' },
      { from: { x: 1, y: 2 }, to: [3, 4], word: `0x${'ab'.repeat(32)}` },
      { kind: 'UNDO' },
      7,
      null,
    ),
  ).toEqual([
    'Drop: column 0',
    'Raise bet: chip count 12, all in, suit red hearts',
    'Play: from (x 1, y 2), to (3, 4), word 0xabab…abab',
    'Undo',
    'Play 7',
    'Play none',
  ])
})

it('tells apart moves that are the same once cut short', () => {
  const labels = labelsOf({ say: `${'a'.repeat(500)}1` }, { say: `${'a'.repeat(500)}2` })
  expect(labels).toEqual([expect.stringMatching(/^1\. Play: say a{70}…$/), expect.stringMatching(/^2\. /)])
})

it('says what a die of Bones would score and knock out', () => {
  const seats = [{ board: [[4, 4], [4], []] }, { board: [[4], [], [2]] }]
  const moves = [0, 1, 2].map((column) => ({ kind: 'PLACE', column }))
  expect(labelMoves(moves, { ...unknownGame, rules: 'bones@1', view: { seats, turn: 1, die: 4 } })).toEqual([
    { label: 'Place the 4 on the left', detail: 'Adds 12 points, and knocks out 2 dice' },
    { label: 'Place the 4 in the middle', detail: 'Adds 4 points, and knocks out 1 die' },
    { label: 'Place the 4 on the right', detail: 'Adds 4 points' },
  ])
})

it("reads out a packet of Delve, and not another game's as if it were one", () => {
  const { upgrade, buy, potion, explore, attack, flee } = delveInstructions
  const packet = encodePacket([upgrade('strength'), buy(13, { wear: true }), potion(2), explore(4), attack(6), flee(3)])
  const detailIn = (rules) =>
    labelMoves([{ kind: 'COMMIT', seat: 0, packet }], { rules, hasTranscripts: true })[0].detail
  expect(detailIn('delve@1')).toBe(
    'Raise strength, buy a power 2 weapon, buy 2 potions, explore 4 steps, attack ×6, flee if need be',
  )
  expect(detailIn('maze@1')).toMatch(/^Packet 0x\w{4}…\w{4}$/)
})
