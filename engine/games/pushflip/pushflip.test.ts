import { zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import {
  AIRDROP,
  alice,
  alpha,
  bob,
  carol,
  dealer,
  dealt,
  openTable,
  RUG,
  sponsor,
  stranger,
  VAMPIRE,
  X2,
  X3,
  X5,
} from '../../../test/support/stackedTable.js'
import { burnAddress } from './amounts.js'
import { describeCard, scoreHand } from './cards.js'
import { cardsRevealed, deckModulus, hashLink } from './deckLinks.js'
import { pushflip } from './pushflip.js'

const upTo = (count, suit = 0) => Array.from({ length: count }, (_, index) => alpha(index + 1, suit))
const pair = (value) => [alpha(value), alpha(value, 1)]
const statuses = (table) => table.state().seats.map(({ status }) => status)
const forSale = (table, seat) => pushflip.legalEntries(table.ctx(), { seat }).map(({ kind, stake }) => [kind, stake])

describe('cards', () => {
  it('are four of each Alpha, ten of each effect and four of each multiplier', () => {
    const counts = {}
    for (let id = 0; id < 94; id++) counts[describeCard(id).name] = (counts[describeCard(id).name] ?? 0) + 1
    const alphas = Object.fromEntries(upTo(13).map((id) => [id + 1, 4]))
    expect(counts).toEqual({ ...alphas, RugPull: 10, Airdrop: 10, Vampire: 10, '×2': 4, '×3': 4, '×5': 4 })
    expect(describeCard(19)).toEqual({ id: 19, name: '7', kind: 'ALPHA', value: 7, suit: 1 })
    expect(() => describeCard(94)).toThrow('94 is no PushFlip card')
  })

  it('score the sum of the Alphas times every multiplier', () => {
    expect([[], [X5], [alpha(13), RUG], [X2, alpha(3), X3, alpha(4, 2), X5]].map(scoreHand)).toEqual([0, 0, 13, 210])
  })
})

describe('seating', () => {
  it.each([
    [{ dealer: zeroAddress }, 'cannot be the dealer'],
    [{ dealer: burnAddress }, 'cannot be the dealer'],
    [{ unit: 0n }, 'The unit is 0'],
    [{ unit: 2n ** 224n + 1n }, 'from 1 to 2^224'],
    [{ dealerPay: 501n }, 'at most 500'],
    [{ seatCount: 1 }, '2 to 4 seats'],
    [{ seatCount: 5 }, '2 to 4 seats'],
    [{ turnSeconds: 4 }, 'below 5 s'],
    [{ dealerSeconds: 9 }, 'below 10 s'],
    [{ feeBps: 1001 }, 'above 1000'],
  ])('refuses to open with %o', (terms, reason) => expect(() => openTable(terms)).toThrow(reason))

  it('seats each player once, and never the dealer', () => {
    const table = openTable()
    expect(() => table.enter(alice, 999n)).toThrow('at least 1000')
    expect(() => table.enter(alice, 2n ** 240n + 1n)).toThrow('at most')
    expect(() => table.enter(dealer, 1000n)).toThrow('The dealer may not')
    expect(table.enter(alice, 1000n)).toBe(0)
    expect(() => table.enter(alice, 1000n)).toThrow('already has a seat')
    expect(table.enter(bob, 1500n, 'SEAT')).toBe(1)
    expect(() => table.enter(carol, 1000n)).toThrow('Every seat is taken')
  })

  it('takes one bond of one to two times the stakes, and only then starts', () => {
    const table = openTable()
    table.enter(alice, 1000n)
    expect(() => table.enter(dealer, 1000n, 'BOND')).toThrow('once the seats are full')
    table.enter(bob, 1500n)
    expect(() => table.start()).toThrow('has not posted its bond')
    expect(() => table.enter(bob, 2500n, 'BOND')).toThrow('Only the dealer')
    expect(() => table.enter(dealer, 2499n, 'BOND')).toThrow('at least 2500')
    expect(() => table.enter(dealer, 5001n, 'BOND')).toThrow('at most 5000')
    expect(table.enter(dealer, 5000n, 'BOND')).toBe(0x100)
    expect(() => table.enter(dealer, 2500n, 'BOND')).toThrow('already posted')
    table.start()
    expect(() => table.enter(sponsor, 250n, 'TREASURY')).toThrow('no TREASURY entry')
  })

  it('takes four gifts and ten bounties', () => {
    const table = openTable()
    const give = (stake) => table.enter(sponsor, stake, 'TREASURY')
    const offer = (stake) => table.enter(sponsor, stake, 'BOUNTY', 'COMEBACK')
    expect(() => give(249n)).toThrow('at least 250')
    expect(() => offer(99n)).toThrow('at least 100')
    expect(upTo(4).map(() => give(250n))).toEqual(Array(4).fill(0x200))
    expect(upTo(10).map(() => offer(100n))).toEqual(upTo(10).map((index) => 0x300 + index))
    expect(() => give(250n)).toThrow('4 gifts at most')
    expect(() => offer(100n)).toThrow('10 bounties at most')
  })

  it("may be cancelled by anyone after a day, the dealer's clock for a missing bond, or an hour for randomness", () => {
    const table = openTable()
    const openingsAfter = (act) => {
      table.now += 10n
      act()
      return pushflip.openings(table.ctx())
    }
    expect([table.canCancel(alice), table.canCancel(stranger)]).toEqual([true, false])
    expect(openingsAfter(() => table.enter(alice, 1000n))).toEqual({ cancelAt: 87_400n })
    expect(openingsAfter(() => table.enter(bob, 1000n))).toEqual({ cancelAt: 1080n })
    expect(openingsAfter(() => table.enter(sponsor, 250n, 'TREASURY'))).toEqual({ cancelAt: 1080n })
    expect(openingsAfter(() => table.enter(dealer, 2000n, 'BOND'))).toEqual({ startAt: 1040n, cancelAt: 87_440n })
    expect(openingsAfter(() => table.start())).toEqual({})
    table.play(dealer, { kind: 'SEED', seedHash: 1n, salt: table.state().salt })
    table.now = 4649n
    expect([table.canCancel(alice), table.canCancel(stranger)]).toEqual([false, false])
    table.now = 4650n
    expect(table.canCancel(stranger)).toBe(true)
  })
})

describe('the dealer', () => {
  it('commits only to numbers in the field, and in order', () => {
    const table = openTable().begin()
    const seed = { kind: 'SEED', seedHash: deckModulus - 1n, salt: table.state().salt }
    const deck = { kind: 'DECK', link: deckModulus, proof: Array(8).fill(0n) }
    expect(() => table.play(alice, seed)).toThrow('is not the dealer')
    expect(() => table.play(dealer, deck)).toThrow('owes no DECK in SEED')
    expect(() => table.play(dealer, { ...seed, seedHash: deckModulus })).toThrow('modulus')
    expect(table.play(dealer, seed).phase).toBe('WAITING_RANDOMNESS')
    table.randomness(`0x${(deckModulus + 7n).toString(16)}`)
    expect(table.state().entropy).toBe(7n)
    expect(() => table.play(dealer, deck)).toThrow('modulus')
  })

  it('cannot reveal a wrong, skipped or aliased card, or one that nobody drew', () => {
    const table = dealt([3, 4], { tail: 9n })
    const move = table.nextReveal()
    expect(() => table.play(dealer, move)).toThrow('owes no REVEAL in TURN')
    table.run('H')
    expect(() => table.play(dealer, { ...move, card: 4 })).toThrow('not next')
    expect(() => table.play(dealer, { ...move, card: 4, nextLink: 9n })).toThrow('not next')
    expect(hashLink(3, move.nextLink + deckModulus)).toBe(table.state().link)
    expect(() => table.play(dealer, { ...move, nextLink: move.nextLink + deckModulus })).toThrow('modulus')
    table.reveal()
    expect([table.hands(), table.state().link]).toEqual([[[3], []], move.nextLink])
  })

  it('cannot reveal a number that is no card, even from a forged deck', () => {
    expect(() => dealt([94]).run('h')).toThrow('Card 94 is not next')
  })
})

describe('a deal', () => {
  it('goes to the best score, and a tie to the earlier seat', () => {
    const table = dealt([alpha(5), alpha(9), alpha(9, 1), ...pair(13)], { seatCount: 4 }).run('hs hs hs hhd')
    const ranking = table.state().seats.map(({ player }) => [player])
    expect(pushflip.outcome(table.ctx())).toEqual({ ranking: [1, 2, 0, 3].map((seat) => ranking[seat]), reason: 'WON' })
    expect(dealt([]).run('ss').view()).toMatchObject({ stage: 'WON', winner: 0, turn: null })
  })

  it('takes a move only from the seat whose turn it is', () => {
    const table = dealt([0])
    expect(() => table.play(bob, { kind: 'HIT' })).toThrow('not the turn')
    expect(() => table.run('d')).toThrow('may HIT or STAY, and not DECLINE')
    expect(() => table.run('Hs')).toThrow('not the turn')
  })

  it('lets a full hand only stay', () => {
    const table = dealt(upTo(11)).run('h'.repeat(10))
    expect([pushflip.legalMoves(table.ctx(), { seat: 0 }), forSale(table, 0)]).toEqual([[{ kind: 'STAY' }], []])
    expect(() => table.run('h')).toThrow('may STAY, and not HIT')
  })

  it('keeps a PushFlip whose hand is robbed later', () => {
    const table = dealt([...upTo(7), RUG]).run('hhhhhhhs h')
    expect(table.state().seats[0]).toMatchObject({ isPushFlip: true, hand: upTo(6) })
    expect(dealt(upTo(8)).run('hhhhhhhhs').state().seats[0].isPushFlip).toBe(false)
  })

  it('rolls over when everyone busts, and returns the stakes the tenth time', () => {
    const table = dealt([...pair(1), alpha(1, 2), ...pair(2)]).run('yhhch hhd')
    expect(table.state()).toMatchObject({ stage: 'SEED', deal: 2, turn: null, discards: [], link: 0n, seedHash: 0n })
    const cleared = { status: 'PLAYING', hand: [], hasScried: false, hasTakenSecondChance: false }
    expect(table.state().seats[0]).toMatchObject({ ...cleared, burned: 75 })
    for (let deal = 2; deal <= 10; deal++) table.deal([...pair(1), ...pair(2)]).run('hhd hhd')
    expect(table.state()).toMatchObject({ stage: 'RETURNED', deal: 10 })
    expect(pushflip.outcome(table.ctx())).toEqual({ ranking: [[alice, bob]], reason: 'RETURNED' })
  })
})

describe('effects', () => {
  it("rug the highest Alpha of the best opponent who has not bust, the earlier one's on a tie", () => {
    const cards = [...pair(13), alpha(4), alpha(5), alpha(9), RUG, RUG + 1]
    const table = dealt(cards, { seatCount: 4 }).run('hhd hhs hs h')
    expect([table.hands().slice(0, 3), table.state().discards]).toEqual([
      [pair(13), [alpha(4)], [alpha(9)]],
      [alpha(5)],
    ])
    expect(table.run('h').state().discards).toEqual([alpha(5), alpha(9)])
  })

  it('do nothing with no target, or nothing to take', () => {
    expect(dealt([X2, RUG]).run('hs h').hands()).toEqual([[X2], [RUG]])
    expect(dealt([VAMPIRE]).run('h').hands()).toEqual([[VAMPIRE], []])
    expect(
      dealt([...pair(1), VAMPIRE, RUG])
        .run('hhd hh')
        .hands(),
    ).toEqual([pair(1), [VAMPIRE, RUG]])
  })

  it('airdrop 25 while the treasury has that much', () => {
    const table = openTable()
    table.enter(sponsor, 749n, 'TREASURY')
    table
      .begin()
      .deal([AIRDROP, AIRDROP + 1, AIRDROP + 2])
      .run('hhh')
    expect([table.state().seats[0].airdropped, table.view().treasury]).toEqual([50, 249n])
  })

  it("steal the card that the Vampire's link picks, which does not act", () => {
    const hands = (tail) =>
      dealt([alpha(2), RUG, alpha(7), VAMPIRE], { tail })
        .run('hhhs h')
        .hands()
    expect(hands(3n)).toEqual([
      [RUG, alpha(7)],
      [VAMPIRE, alpha(2)],
    ])
    expect(hands(4n)).toEqual([
      [alpha(2), alpha(7)],
      [VAMPIRE, RUG],
    ])
  })

  it('can bust the thief, whose second chance discards the stolen card', () => {
    const table = dealt([...pair(6), VAMPIRE]).run('hs hh')
    expect(table.state().stage).toBe('BUST')
    expect([table.run('c').hands(), table.state().discards]).toEqual([[[], [alpha(6, 1), VAMPIRE]], [alpha(6)]])
  })

  it('steal with a ninth card, and not with a tenth', () => {
    const victimAfter = (held) =>
      dealt([alpha(13), ...upTo(held), VAMPIRE])
        .run(`hs h${'h'.repeat(held)}`)
        .hands()[0]
    expect([victimAfter(8), victimAfter(9)]).toEqual([[], [alpha(13)]])
  })
})

describe('burns', () => {
  it("buy one second chance a deal, at the deal's last bust too", () => {
    const table = dealt([...pair(3), alpha(3, 2)]).run('s hh')
    expect([forSale(table, 0), forSale(table, 1), forSale(table, null)]).toEqual([[], [['SECOND_CHANCE', 500n]], []])
    expect(() => table.enter(bob, 501n, 'SECOND_CHANCE')).toThrow('burns 500, not 501')
    expect(() => table.enter(alice, 500n, 'SECOND_CHANCE')).toThrow('whose turn it is')
    expect(table.enter(bob, 500n, 'SECOND_CHANCE')).toBe(0x400)
    expect(() => table.run('c')).toThrow('no SECOND_CHANCE in TURN')
    expect([table.run('h').state().stage, statuses(table)]).toEqual(['WON', ['STAYED', 'BUST']])
  })

  it('buy one scry a deal, whose card goes at once to whoever hits next', () => {
    const table = dealt([7, 8, 9])
    expect(forSale(table, 0)).toEqual([['SCRY', 250n]])
    expect([table.run('ys').view().next.id, cardsRevealed(table.state())]).toEqual([7, 1])
    expect(table.view().unseen).not.toContain(7)
    expect(() => table.run('y')).toThrow('already known')
    expect(table.run('H').state()).toMatchObject({ stage: 'TURN', next: null, seats: [{ hand: [] }, { hand: [7] }] })
    expect(() => table.run('yh y')).toThrow('has had its scry')
  })
})
