import { decodeErrorResult, encodeFunctionData, padHex, parseAbi } from 'viem'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { simulate } from '../../chain/transact.js'
import { createProver } from '../../circuits/createProver.js'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { hashSeed, shuffleDeck } from '../../circuits/shuffle.js'
import { pushflipAbi, pvpHubAbi } from '../../engine/index.js'
import { startTestChain } from '../support/chain.js'
import { deployPushflip, MODULUS, pushflipMoves, seatPushflip } from '../support/pushflip.js'

const FORFEIT = padHex('0xe04af859', { size: 36, dir: 'right' })
const BURN_ADDRESS = '0x000000000000000000000000000000000000dead'

let chain
let game
let prover
beforeAll(async () => {
  prover = createProver(loadDeckKeys())
  chain = await startTestChain()
  game = await deployPushflip(chain)
})
afterAll(() => Promise.all([prover?.close(), chain?.stop()]))

const prove = async (inputs) => ({ ...shuffleDeck(inputs), ...(await prover.prove(inputs)) })

/** The name of the error with which the game refuses its dealer's action, or `accepted`. */
async function tryAction({ lobbyId, dealer }, action) {
  const data = encodeFunctionData({ abi: pvpHubAbi, functionName: 'submitLobbyAction', args: [lobbyId, action] })
  const result = await simulate(chain.rpc, dealer, { to: chain.hub, data })
  return result.ok ? 'accepted' : decodeErrorResult({ abi: pushflipAbi, data: result.data }).errorName
}

/** The gas that a transaction spent in the game, and in what the game called. */
async function gasInGame({ transactionHash }) {
  const { calls } = await chain.rpc.request('debug_traceTransaction', [transactionHash, { tracer: 'callTracer' }])
  return Number(calls.find(({ to }) => to === game).gasUsed)
}

/** Claims for everyone who has something, and returns what each was sent. */
async function claimAll({ lobbyId, seats, dealer }) {
  const paid = {}
  for (const payee of [...seats, dealer, BURN_ADDRESS]) {
    const before = await chain.balanceOf(payee)
    const { valid } = await chain.readHub('getClaim', lobbyId, padHex(payee), '0x')
    if (valid) await chain.writeHub(chain.owner, 'claimWinnings', lobbyId, padHex(payee), '0x')
    paid[payee] = (await chain.balanceOf(payee)) - before
  }
  expect((await chain.readHub('getSettlement', lobbyId)).remaining).toBe(0n)
  return paid
}

it('gives the key of its verifier', async () => {
  const words = await chain.client.readContract({ address: game, abi: pushflipAbi, functionName: 'verificationKey' })
  expect(words).toEqual(loadDeckKeys().words)
})

it('plays a whole match at the fullest table, whose deck costs under 300,000 gas to commit', async () => {
  const table = await seatPushflip(chain, { game, seats: chain.players, dealerPay: 70n })
  for (let count = 0; count < 14; count++) await table.enter(table.seats[3], 250n, count < 4 ? 'TREASURY' : 'BOUNTY')
  await table.start()
  const deck = await prove({ seed: 42n, ...(await table.commitSeed(hashSeed(42n))) })
  expect(await gasInGame(await table.commitDeck(deck))).toBeLessThan(300_000)

  // One card cannot bust, even if it is a Vampire.
  await table.scry()
  for (const _ of table.seats) await table.hit().then(table.stay)
  expect(await table.read()).toMatchObject({ stage: 'WON', link: deck.links[4] })
  expect(await claimAll(table)).toMatchObject({ [table.dealer]: 4070n, [BURN_ADDRESS]: 245n })
})

describe('with the same entropy in every lobby and deal', () => {
  // Only the binding then tells one deal's proof from another's.
  const randomness = padHex('0x07')
  let [table, twin, seed, deck] = []

  /** Whether two seats that only hit both bust. Neither has anything to take from the other. */
  function bustsBoth({ cards }) {
    const values = cards.map((card) => (card < 52 ? card % 13 : card))
    const bustAfter = (from) => {
      const last = values.slice(from, from + 10).findIndex((value, index, hand) => hand.indexOf(value) < index)
      return last < 0 ? undefined : from + last + 1
    }
    return bustAfter(0) !== undefined && bustAfter(bustAfter(0)) !== undefined
  }

  /** Whatever the test does from here on is undone when it ends. */
  async function undoAfterTest() {
    const id = await chain.client.snapshot()
    onTestFinished(() => chain.client.revert({ id }))
  }

  beforeAll(async () => {
    const provider = await chain.deployMock('InstantRandomness')
    await chain.writeHub(chain.owner, 'setRandomnessProvider', provider)
    const abi = parseAbi(['function deliver(uint256 requestId, bytes32 randomness)'])
    const deliver = ({ events }) =>
      chain.write(chain.owner, provider, abi, 'deliver', [events.at(-1).requestId, randomness])
    table = await seatPushflip({ ...chain, deliver }, { game })
    twin = await seatPushflip({ ...chain, deliver }, { game })
    await table.start()
    await twin.start()

    const id = await chain.client.snapshot()
    const place = await table.commitSeed(0n)
    await chain.client.revert({ id })
    seed = 1n
    while (!bustsBoth(shuffleDeck({ seed, ...place }))) seed++
    deck = await prove({ seed, ...place })
  }, 120_000)

  const commit = (at, link = deck.link, proof = deck.proof) => tryAction(at, pushflipMoves.deck(link, proof))

  it('takes a proof only in its own lobby, and with its own link', async () => {
    await undoAfterTest()
    for (const one of [table, twin]) await one.commitSeed(hashSeed(seed))
    expect(await commit(table)).toBe('accepted')
    expect(await commit(twin)).toBe('InvalidProof')
    expect(await commit(table, deck.link ^ 1n)).toBe('InvalidProof')
    expect(await commit(table, deck.links[1])).toBe('InvalidProof')
    expect(await commit(table, deck.link + MODULUS)).toBe('NotInField')
    expect(await commit(table, deck.link, Array(8).fill(0n))).toBe('InvalidProof')
  })

  it('refuses a proof of another seed than the one that was committed', async () => {
    await undoAfterTest()
    await table.commitSeed(hashSeed(seed + 1n))
    expect(await commit(table)).toBe('InvalidProof')
  })

  it("refuses the last deal's proof after a rollover, and takes the new deal's", async () => {
    await undoAfterTest()
    await table.commitSeed(hashSeed(seed))
    await table.commitDeck(deck)
    for (let { stage } = await table.read(); stage !== 'SEED'; { stage } = await table.read()) {
      await (stage === 'BUST' ? table.decline() : table.hit())
    }
    const place = await table.commitSeed(hashSeed(seed))
    expect(await commit(table)).toBe('InvalidProof')
    await table.commitDeck(await prove({ seed, ...place }))
    expect(await table.read()).toMatchObject({ stage: 'TURN', deal: 2 })
  })

  it('refuses a wrong, skipped, repeated or aliased card or link', async () => {
    await undoAfterTest()
    await table.commitSeed(hashSeed(seed))
    await table.commitDeck(deck)
    await table.hit()
    await table.act(table.seats[0], pushflipMoves.hit)
    const { cards, links } = deck
    const words = (...values) => `0x${values.map((value) => value.toString(16).padStart(64, '0')).join('')}`
    const reveal = (card, link) => tryAction(table, words(5, card, link))
    expect({
      right: await reveal(cards[1], links[2]),
      wrongCard: await reveal(cards[2], links[2]),
      wrongLink: await reveal(cards[1], links[3]),
      skipped: await reveal(cards[2], links[3]),
      repeated: await reveal(cards[0], links[1]),
      aliasedCard: await reveal(BigInt(cards[1]) + MODULUS, links[2]),
      wrappedCard: await reveal(cards[1] + 256, links[2]),
      aliasedLink: await reveal(cards[1], links[2] + MODULUS),
    }).toEqual({
      right: 'accepted',
      wrongCard: 'WrongReveal',
      wrongLink: 'WrongReveal',
      skipped: 'WrongReveal',
      repeated: 'WrongReveal',
      aliasedCard: 'UnknownCard',
      wrappedCard: 'UnknownCard',
      aliasedLink: 'NotInField',
    })
  })

  it('forfeits a dealer that withholds a card, and no player loses money', async () => {
    await undoAfterTest()
    const [alice, bob] = table.seats
    await table.commitSeed(hashSeed(seed))
    await table.commitDeck(deck)
    await table.enter(alice, 250n, 'SCRY')
    expect(await tryAction(table, FORFEIT)).toBe('NothingDue')
    await chain.passTime(61)
    await table.act(chain.owner, FORFEIT)
    // The bond of 2,000, less the fee of 85, is shared.
    expect(await claimAll(table)).toEqual({
      [alice]: 1250n + 958n,
      [bob]: 1000n + 957n,
      [table.dealer]: 0n,
      [BURN_ADDRESS]: 0n,
    })
  })
})
