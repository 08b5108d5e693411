// PushFlip's dealer and sponsors, for the conformance suite. The verifier takes any proof, so the dealer stacks decks.
import { poseidon2 } from 'poseidon-lite/poseidon2'
import { encodeAbiParameters, encodeDeployData, parseAbiParameters } from 'viem'

const MODULUS = 21888242871839275222246405745257275088548364400416034343698204186575808495617n
const RESIGN = `0x1fbe2408${'00'.repeat(32)}`
const BURN = '0x000000000000000000000000000000000000dead'
/** A sponsor with no other part in any match. */
export const patron = `0x${'5b'.repeat(20)}`

const encode = (types, ...values) => encodeAbiParameters(parseAbiParameters(types), values)
const entry = (kind, bounty = 0, threshold = 0) => encode('uint8, uint8, uint32', kind, bounty, threshold)
const [SEAT, BOND, GIFT, SECOND_CHANCE, SCRY] = [0, 1, 2, 4, 5].map((kind) => entry(kind))
const [HIT, STAY, DECLINE] = [0, 1, 2].map((kind) => encode('uint8', kind))
const seed = (seedHash, salt) => encode('uint8, uint256, bytes32', 3, seedHash, salt)
const commit = (link) => encode('uint8, uint256, uint256[8]', 4, link, Array(8).fill(1n))
const reveal = (card, nextLink) => encode('uint8, uint8, uint256', 5, card, nextLink)

const range = (from, count) => Array.from({ length: count }, (_, index) => from + index)
const alpha = (value, suit) => 13 * suit + value - 1
const [rugs, airdrops, vampires, multipliers] = [range(52, 10), range(62, 10), range(72, 10), range(82, 12)]
const bySeat = (cardsOf) => range(0, 4).flatMap(cardsOf)
const shuffled = (cards, key) => {
  const rank = (card) => ((key + 1n) * BigInt(card + 7) ** 5n) % 1_000_003n
  return cards.toSorted((a, b) => Number(rank(a) - rank(b)))
}

/** The order of a table's decks, and what its players do: `undefined` leaves that to the suite. */
const styles = {
  fair: {
    isShuffled: true,
    cards: (key) => shuffled(range(0, 94), key),
    steer: ({ isBust }, random) => (!isBust && random.oneIn(2) ? HIT : undefined),
  },
  // Three values and every effect, so that hands are robbed and the treasury runs dry.
  vicious: {
    isShuffled: true,
    cards: (key) =>
      shuffled([...bySeat((suit) => [1, 2, 3].map((value) => alpha(value, suit))), ...range(52, 32)], key),
    steer: ({ hand, isBust }) => (!isBust && hand.length < 5 ? HIT : undefined),
  },
  // Everyone busts on the second card of every deal.
  rollovers: {
    cards: () => bySeat((seat) => [alpha(seat + 1, 0), alpha(seat + 1, 1)]),
    steer: ({ isBust }) => (isBust ? DECLINE : HIT),
  },
  // Every seat busts, buys its second chance and fills its hand: the most cards that a deal can draw.
  longest: {
    cards: () =>
      bySeat((seat) => [
        ...[alpha(9 + seat, 0), alpha(9 + seat, 1), ...range(1, 5).map((value) => alpha(value, seat))],
        ...[rugs[seat], airdrops[seat], multipliers[3 * seat], vampires[seat]],
      ]),
    steer: ({ isBust }) => (isBust ? SECOND_CHANCE : HIT),
  },
  // The first seat stays on one card, and the second steals it while holding its twin.
  thefts: {
    cards: () => [
      alpha(1, 0),
      ...[1, 2, 3].flatMap((suit) => [alpha(1, suit), vampires[suit]]),
      ...multipliers,
      ...rugs,
      ...airdrops,
    ],
    steer: ({ hand, turn, isBust }) => (isBust ? undefined : hand.length < Math.min(turn + 1, 2) ? HIT : STAY),
  },
  sevens: {
    cards: () => bySeat((seat) => [...range(1, 6).map((value) => alpha(value, seat)), multipliers[seat]]),
    steer: ({ hand }) => (hand.length < 7 ? HIT : STAY),
  },
}
const styleOrder = ['fair', 'vicious', 'sevens', 'fair', 'vicious', 'longest', 'fair', 'thefts', 'rollovers']
const styleNameOf = ({ id }) => styleOrder[Number(id % BigInt(styleOrder.length))]
/** At one table in four, players resign at any moment. */
const isFickle = ({ id }) => id % 4n === 0n

/** Hashing a deck is slow, so a style has only so many. The salt says which one a deal uses. */
const DECKS_A_STYLE = 24n
const decks = new Map()

function deckOf({ lobby, state }) {
  const name = styleNameOf(lobby)
  const key = styles[name].isShuffled ? BigInt(state.salt) % DECKS_A_STYLE : 0n
  if (!decks.has(`${name}/${key}`)) {
    const cards = styles[name].cards(key).slice(0, 44)
    const links = [key]
    for (const card of cards.toReversed()) links.unshift(poseidon2([card, links[0]]))
    decks.set(`${name}/${key}`, { cards, links })
  }
  return decks.get(`${name}/${key}`)
}

const stakesOf = ({ seats }) => seats.reduce((sum, { stake }) => sum + stake, 0n)

function sponsorship({ config: { dealer, unit }, state }, random) {
  const actor = random.pick([patron, patron, dealer, BURN, ...state.seats.map(({ player }) => player)])
  const amount = (least) => BigInt(least + random.below(30)) * unit + BigInt(random.below(3))
  if (random.oneIn(3)) return { actor, stake: amount(25), data: GIFT }
  const kind = random.below(4)
  return { actor, stake: amount(10), data: entry(3, kind, kind === 1 ? random.pick([0, 5, 21, 42, 500]) : 0) }
}

function seating(ctx, random) {
  const { lobby, config, state } = ctx
  // One table in five takes sponsors up to both limits.
  const sponsors = range(0, lobby.id % 5n === 0n ? 9 : random.below(2)).map(() => sponsorship(ctx, random))
  const least = stakesOf(state)
  const bond = random.pick([least, least, least + 1n, 2n * least])
  return [...sponsors, { actor: config.dealer, stake: bond, data: BOND }]
}

function dealing(ctx, random) {
  const { stage, link } = ctx.state
  if (stage === 'SEED') return seed(BigInt(random.bytes(31)), random.bytes(32))
  const { cards, links } = deckOf(ctx)
  const at = links.indexOf(link)
  if (stage === 'DECK') return commit(links[0])
  return at in cards ? reveal(cards[at], links[at + 1]) : undefined
}

function plays(ctx, random) {
  const { lobby, config, state } = ctx
  if (state.stage === 'SEATING') return seating(ctx, random)
  const quits = isFickle(lobby) && random.oneIn(8) ? [{ actor: random.pick(state.seats).player, data: RESIGN }] : []
  if (state.stage !== 'TURN' && state.stage !== 'BUST') {
    const data = dealing(ctx, random)
    return data ? [...quits, { actor: config.dealer, data }] : quits
  }
  const { player: actor, hand } = state.seats[state.turn]
  const data = styles[styleNameOf(lobby)].steer({ hand, turn: state.turn, isBust: state.stage === 'BUST' }, random)
  if (data === SECOND_CHANCE) return [...quits, { actor, data, stake: 50n * config.unit }]
  return data ? [...quits, { actor, data }] : quits
}

/** Each kind of entry at each end of its range, whatever the stage. */
function entryProbes({ config: { dealer, unit }, state }, random) {
  const around = (actor, data, ...edges) =>
    edges.flatMap((edge) =>
      [edge - 1n, edge, edge + 1n].filter((stake) => stake >= 0n).map((stake) => ({ actor, data, stake })),
    )
  const { player = patron } = state.seats[state.turn] ?? random.pick([{}, ...state.seats])
  const least = stakesOf(state)
  return [
    ...around(patron, SEAT, 100n * unit, 2n ** 240n),
    ...around(dealer, BOND, least, 2n * least),
    ...around(patron, GIFT, 25n * unit, 2n ** 240n),
    ...around(patron, entry(3, 1, 2 ** 32 - 1), 10n * unit, 2n ** 240n),
    ...around(player, SECOND_CHANCE, 50n * unit),
    ...around(player, SCRY, 25n * unit),
    ...[entry(2, 1), entry(2, 0, 1), entry(3, 0, 1), entry(3, 4), entry(6)].map((data) => ({
      actor: patron,
      data,
      stake: 100n * unit,
    })),
    { actor: dealer, data: SEAT, stake: 100n * unit },
    { actor: player, data: BOND, stake: least },
  ]
}

/** A wrong, a skipped, a repeated and an aliased card, and seeds and links at the edge of the field. */
function dealerProbes(ctx, random) {
  const edges = [0n, MODULUS - 1n, MODULUS].flatMap((edge) => [seed(edge, random.bytes(32)), commit(edge)])
  if (ctx.state.link === 0n) return edges
  const { cards, links } = deckOf(ctx)
  const at = links.indexOf(ctx.state.link)
  const inOrder = [at - 1, at, at + 1]
    .filter((index) => index in cards)
    .map((index) => reveal(cards[index], links[index + 1]))
  if (!(at in cards)) return [...edges, ...inOrder]
  const [card, nextLink] = [cards[at], links[at + 1]]
  const forged = [reveal((card + 1) % 94, nextLink), reveal(card + 94, nextLink), reveal(card, nextLink + MODULUS)]
  return [...edges, ...inOrder, ...forged]
}

function probes(ctx, random) {
  const actions = dealerProbes(ctx, random).map((data) => ({ actor: ctx.config.dealer, data }))
  const isOwed = ['SEED', 'DECK', 'DRAW', 'SCRY'].includes(ctx.state.stage)
  return isOwed
    ? [...actions, ...random.sample(entryProbes(ctx, random), 2)]
    : [...entryProbes(ctx, random), ...random.sample(actions, 3)]
}

export const pushflipParties = { plays, probes }

/** Creation code for a contract that answers every call with `true`. */
const ANY_PROOF_VERIFIER = '0x69600160005260206000f3600052600a6016f3'

/** PushFlip's creation code, once `deploy` has put up its hasher and a verifier that takes any proof. */
export async function pushflipWithAnyProof({ poseidonBytecode, pushflipBytecode }, deploy) {
  const args = [await deploy(ANY_PROOF_VERIFIER), await deploy(poseidonBytecode)]
  const abi = [{ type: 'constructor', inputs: parseAbiParameters('address, address') }]
  return encodeDeployData({ abi, bytecode: pushflipBytecode, args })
}
