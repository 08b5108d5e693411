import { encodeFunctionData } from 'viem'
import { pvpHubAbi as abi, pushflipUnits } from '../../engine/index.js'
import { pushflipEntry, pushflipMoves, stackDeck } from '../support/pushflip.js'

/** PushFlip's lobbies take these in turn. A small run has the first seven, and the next only if it lacks a leaving point. */
export const dealFates = [
  'playerMidDeal',
  'dealerMidDeal',
  'unbonded',
  'undealt',
  'silentProvider',
  'playedOn',
  'unstarted',
  'playerMidDeal',
  'dealerMidDeal',
  'unfilled',
  'awaitingRandomness',
  'cancelled',
]

/** Where a table can be found that no other game has. */
export const dealPoints = ['unbonded', 'undealt', 'playerMidDeal', 'dealerMidDeal']

const pointsByStage = {
  SEED: 'undealt',
  DECK: 'undealt',
  TURN: 'playerMidDeal',
  BUST: 'playerMidDeal',
  DRAW: 'dealerMidDeal',
  SCRY: 'dealerMidDeal',
}

export const dealPointOf = ({ config, state: { stage, seats, bond } }) =>
  stage === 'SEATING' && seats.length === config.seatCount && bond === 0n ? 'unbonded' : pointsByStage[stage]

const FIRST_AIRDROP = 62
const SUIT = 13

/** The cards and moves of one deal, up to where it is left. A `reveal` stands for the dealer's next card. */
function scriptDeal(fate, seatCount, random) {
  const [cards, moves] = [[], []]
  const lastSeat = fate === 'playedOn' ? seatCount - 1 : random.below(seatCount)
  for (let seat = 0; seat <= lastSeat; seat++) {
    const play = (...names) => moves.push(...names.map((name) => ({ seat, name })))
    const isLeft = seat === lastSeat && fate !== 'playedOn'
    // Each seat has three values of its own, so only a twin that is dealt on purpose busts it.
    const first = 3 * seat
    cards.push(first, random.chance(0.5) ? FIRST_AIRDROP + seat : first + 1)
    play('hit', 'reveal')
    const hasScried = random.chance(0.4)
    play(...(hasScried ? ['scry', 'reveal', 'hit'] : ['hit', 'reveal']))
    if (random.chance(0.4)) {
      cards.push(first + SUIT)
      play('hit', 'reveal')
      if (isLeft && fate === 'playerMidDeal' && random.chance(0.5)) break
      play('secondChance')
    }
    if (!isLeft) play('stay')
    else if (fate === 'dealerMidDeal') play(hasScried || random.chance(0.5) ? 'hit' : 'scry')
  }
  return { deck: stackDeck(cards), moves }
}

/**
 * All that a table's seats, sponsor and dealer send before they leave, as `{ by, data }`, by the stage that it starts
 * from. Each list goes into one block, or else a jump of the clock would end every table before its first card.
 */
export function planDeal({ id, fate, party, dealer, sponsor, config: { unit, seatCount } }, random) {
  const call = (by, functionName, ...args) => ({
    by,
    data: encodeFunctionData({ abi, functionName, args: [id, ...args] }),
  })
  const enter = (by, stake, ...entry) => call(by, 'enterLobby', stake, pushflipEntry(...entry))
  const act = (by, data) => call(by, 'submitLobbyAction', data)
  const units = (count) => BigInt(count) * unit
  const odd = (least) => units(least + random.below(50)) + BigInt(random.below(1000))

  const stakes = party.map(() => odd(pushflipUnits.leastStake))
  const SEATING = party.map(({ address }, seat) => enter(address, stakes[seat], 'SEAT'))
  if (random.chance(0.6)) SEATING.push(enter(sponsor, odd(25), 'TREASURY'))
  if (random.chance(0.6)) SEATING.push(enter(sponsor, odd(10), 'BOUNTY', random.pick(['COMEBACK', 'SCORE_ABOVE'])))
  if (['unfilled', 'unbonded'].includes(fate) || party.length < seatCount) return { SEATING }
  SEATING.push(enter(dealer, stakes.reduce((sum, stake) => sum + stake) + BigInt(random.below(1000)), 'BOND'))
  if (['unstarted', 'cancelled'].includes(fate)) return { SEATING }
  SEATING.push(call(dealer, 'startLobby', '0x'))
  if (fate === 'undealt' && random.chance(0.5)) return { SEATING }
  SEATING.push(act(dealer, pushflipMoves.seed(id)))
  if (['undealt', 'silentProvider', 'awaitingRandomness'].includes(fate)) return { SEATING }

  const { deck, moves } = scriptDeal(fate, seatCount, random)
  let revealed = 0
  const calls = {
    hit: (by) => act(by, pushflipMoves.hit),
    stay: (by) => act(by, pushflipMoves.stay),
    scry: (by) => enter(by, units(25), 'SCRY'),
    secondChance: (by) => enter(by, units(50), 'SECOND_CHANCE'),
    reveal: () => act(dealer, pushflipMoves.reveal(deck.cards[revealed++], deck.links[revealed])),
  }
  const played = moves.map(({ seat, name }) => calls[name](party[seat].address))
  return { SEATING, DECK: [act(dealer, pushflipMoves.deck(deck.links[0])), ...played] }
}

/** What a plan has yet to send from a table as it stands. It goes by the chain alone, so it holds after a reorg. */
export function dueOfDeal({ SEATING, DECK = [] }, { lobby, state }) {
  if (state.stage === 'SEATING' && lobby.pot === 0n) return SEATING
  return state.stage === 'DECK' && state.deal === 1 ? DECK : []
}
