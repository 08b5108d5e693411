import { describe, expect, it } from 'vitest'
import { seededRandom } from '../../../test/support/seededRandom.js'
import { alpha, dealt, VAMPIRE, X2 } from '../../../test/support/stackedTable.js'
import { adviseSeat } from './adviseSeat.js'
import { chooseHouseMove } from './chooseHouseMove.js'
import { drawCard } from './drawCard.js'
import { pushflip } from './pushflip.js'

const alphas = (...values) => values.map((value) => alpha(value))
const hitting = (cards) => dealt(cards).run('h'.repeat(cards.length)).view()
const viewOf = (ctx, state) => pushflip.view({ ...ctx, state }, { seat: state.turn })

/** Any hands that have not bust, with the last seat to play. Few values make thefts dangerous. */
function drawPosition({ state }, random) {
  const values = 3 + random.below(11)
  const deck = Array.from({ length: 94 }, (_, id) => id).filter((id) => id >= 52 || id % 13 < values)
  const seats = state.seats.map((seat, index) => {
    const hand = []
    for (const size = random.below(10); hand.length < size; ) {
      const at = random.below(deck.length)
      if (deck[at] >= 52 || !hand.some((id) => id < 52 && id % 13 === deck[at] % 13)) hand.push(...deck.splice(at, 1))
    }
    return { ...seat, hand, status: index === 2 ? 'PLAYING' : random.pick(['STAYED', 'STAYED', 'BUST', 'QUIT']) }
  })
  return { ...state, seats, turn: 2, discards: deck.splice(random.below(deck.length), random.below(4)) }
}

const busts = (state, card, link) => drawCard({ ...state, link }, 2, card, 1n).stage === 'BUST'

describe('the advisor', () => {
  const ctx = dealt([], { seatCount: 3 }).ctx()

  it("gives the share of cards and links on which the engine's own draw busts", () => {
    const random = seededRandom('advice')
    const reached = new Set()
    for (let index = 0; index < 120; index++) {
      const state = drawPosition(ctx, random)
      const held = [...state.discards, ...state.seats.flatMap(({ hand }) => hand)]
      const unseen = Array.from({ length: 94 }, (_, id) => id).filter((id) => !held.includes(id))
      // A multiple of either opponent's number of cards, so that these links pick each card equally often.
      const links = (state.seats[0].hand.length || 1) * (state.seats[1].hand.length || 1)
      let busting = 0
      for (const card of unseen) {
        for (let link = 0; link < links; link++) busting += Number(busts(state, card, BigInt(link)))
      }
      const { bustingOutcomes, outcomes, bustProbability } = adviseSeat(viewOf(ctx, state), 2)
      expect(bustingOutcomes * BigInt(unseen.length * links)).toBe(BigInt(busting) * outcomes)
      expect(bustProbability).toBeCloseTo(busting / (unseen.length * links), 12)
      reached.add(outcomes > unseen.length ? 'a fatal theft' : `${state.seats[2].hand.length} cards`)
    }
    expect([...reached]).toEqual(expect.arrayContaining(['a fatal theft', '0 cards', '9 cards']))
  })

  it('is certain of a scried card, and of what a scried Vampire takes', () => {
    const random = seededRandom('scried')
    const reached = new Set()
    for (let index = 0; index < 400; index++) {
      const state = drawPosition(ctx, random)
      const { unseen } = viewOf(ctx, state)
      const next = unseen.includes(VAMPIRE) && index % 2 ? VAMPIRE : random.pick(unseen)
      const link = BigInt(random.word())
      const advice = adviseSeat(viewOf(ctx, { ...state, next, link }), 2)
      expect([advice.bustingOutcomes, advice.outcomes]).toEqual([BigInt(busts(state, next, link)), 1n])
      reached.add(`${next === VAMPIRE}/${advice.bustProbability}`)
    }
    expect(reached.size).toBe(4)
  })

  it('stays above a risk of 30% and a score of 15, or on a full hand', () => {
    const eight = alphas(1, 2, 3, 4, 5, 6, 7, 8)
    const withUnseen = (count) => ({ ...hitting(eight), unseen: hitting(eight).unseen.slice(0, count) })
    expect(adviseSeat(withUnseen(80), 0)).toMatchObject({
      action: 'HIT',
      score: 36,
      bustingOutcomes: 24n,
      outcomes: 80n,
    })
    expect(adviseSeat(withUnseen(79), 0).action).toBe('STAY')
    const doomed = (value) =>
      adviseSeat(
        dealt([...alphas(13, value), alpha(13, 1)])
          .run('hhy')
          .view(),
        0,
      )
    expect([doomed(2), doomed(3)]).toMatchObject([{ action: 'HIT', bustProbability: 1 }, { action: 'STAY' }])
    const full = hitting(Array.from({ length: 10 }, (_, index) => X2 + index))
    expect(adviseSeat(full, 0)).toMatchObject({ action: 'STAY', score: 0, bustProbability: 0 })
  })

  it('has nothing for a seat that is not to hit or stay', () => {
    expect([1, 2, -1].map((seat) => adviseSeat(hitting([]), seat))).toEqual([undefined, undefined, undefined])
    expect(adviseSeat(dealt([]).run('H').view(), 0)).toBeUndefined()
  })
})

describe('the House', () => {
  /** Seat 1 holds a 13 and this value, and `risk` of 20 unseen cards would bust it. */
  function facing(value, risk, rival) {
    const view = dealt(alphas(13, value)).run('s hh').view()
    const unseen = Array.from({ length: 20 }, (_, index) => (index < risk ? alpha(13, 1) : X2))
    return { ...view, unseen, seats: view.seats.with(0, { ...view.seats[0], ...rival }) }
  }

  it.each([
    ['hits below 15 at any risk', 1, 20, {}, 'HIT'],
    ['stays above 40%, even when behind', 2, 9, { score: 99 }, 'STAY'],
    ['hits at 40% when behind', 2, 8, { score: 99 }, 'HIT'],
    ['is behind in a tie', 2, 8, { score: 15 }, 'HIT'],
    ['is not behind a seat that has bust', 2, 8, { score: 99, status: 'BUST' }, 'STAY'],
    ['stays ahead at 25%', 2, 5, { score: 14 }, 'STAY'],
    ['hits ahead under 25%', 2, 4, { score: 14 }, 'HIT'],
  ])('%s, and deviates on one draw in ten', (_, value, risk, rival, kind) => {
    const kinds = Array.from({ length: 10 }, (_, draw) => chooseHouseMove(facing(value, risk, rival), 1, draw).kind)
    expect(kinds).toEqual([kind === 'HIT' ? 'STAY' : 'HIT', ...Array(9).fill(kind)])
  })

  it('never deviates into an illegal move', () => {
    const full = hitting(Array.from({ length: 10 }, (_, index) => X2 + index))
    const bust = hitting([alpha(1), alpha(1, 1)])
    for (const draw of [0, 1]) {
      const moves = [chooseHouseMove(full, 0, draw), chooseHouseMove(bust, 0, draw), chooseHouseMove(bust, 1, draw)]
      expect(moves).toEqual([{ kind: 'STAY' }, { kind: 'DECLINE' }, undefined])
    }
    expect(() => chooseHouseMove(full, 0, 10)).toThrow('The draw is 10')
  })
})
