import { poseidon2 } from 'poseidon-lite/poseidon2'
import { encodeAbiParameters, encodeDeployData, keccak256, parseAbiParameters, zeroAddress, zeroHash } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { devKey } from '../../devnet/devKeys.js'
import { poseidonBytecode, pushflipBytecode } from '../../devnet/generated/bytecode.js'
import { pushflipAbi } from '../../engine/index.js'

/** The order of BN254's scalar field. */
export const MODULUS = 21888242871839275222246405745257275088548364400416034343698204186575808495617n

const encode = (types, values) => encodeAbiParameters(parseAbiParameters(types), values)
const entryKinds = ['SEAT', 'BOND', 'TREASURY', 'BOUNTY', 'SECOND_CHANCE', 'SCRY']
const bountyKinds = ['SEVEN_CARDS', 'SCORE_ABOVE', 'ONLY_SURVIVOR', 'COMEBACK']
const stages = 'SEATING SEED ENTROPY DECK TURN DRAW SCRY BUST WON RETURNED DEALER_FORFEITED'.split(' ')

export const pushflipConfig = ({
  dealer,
  dealerPay = 0n,
  unit = 10n,
  seatCount = 2,
  turnSeconds = 60,
  dealerSeconds = 60,
}) =>
  encode('address, uint256, uint256, uint8, uint16, uint16', [
    dealer,
    dealerPay,
    unit,
    seatCount,
    turnSeconds,
    dealerSeconds,
  ])

/** As in `pushflipEntry('BOND')` or `pushflipEntry('BOUNTY', 'SCORE_ABOVE', 30)`. */
export const pushflipEntry = (kind, bounty = 'SEVEN_CARDS', threshold = 0) =>
  encode('uint8, uint8, uint32', [entryKinds.indexOf(kind), bountyKinds.indexOf(bounty), threshold])

export const pushflipMoves = {
  hit: encode('uint8', [0]),
  stay: encode('uint8', [1]),
  decline: encode('uint8', [2]),
  seed: (seedHash, salt = zeroHash) => encode('uint8, uint256, bytes32', [3, seedHash, salt]),
  deck: (link, proof = Array(8).fill(0n)) => encode('uint8, uint256, uint256[8]', [4, link, proof]),
  reveal: (card, nextLink) => encode('uint8, uint8, uint256', [5, card, nextLink]),
}

/** A deck that begins with these cards, for a game that takes any proof. Revealing `cards[i]` gives `links[i + 1]`. */
export function stackDeck(cards, tail = 1n) {
  const links = [tail]
  for (const card of [...cards].reverse()) links.unshift(poseidon2([BigInt(card), links[0]]))
  return { cards, links }
}

/** Deploys PushFlip and lists it on a `startTestChain`. With `anyProof` its verifier is the mock. Returns its address. */
export async function deployPushflip(chain, { anyProof = false } = {}) {
  const create = async (data) => (await chain.transact(chain.owner, { data })).contractAddress
  const verifier = await chain.deployMock(anyProof ? 'AnyProofVerifier' : 'DeckVerifier')
  const args = [verifier, await create(poseidonBytecode)]
  const game = await create(encodeDeployData({ abi: pushflipAbi, bytecode: pushflipBytecode, args }))
  await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
  return game
}

/**
 * Opens a table and fills its seats, for a test to deal by hand. The other options are those of `pushflipConfig`.
 * Whatever sends one transaction returns its receipt.
 *
 * @example
 * const table = await seatPushflip(chain, { game: await deployPushflip(chain, { anyProof: true }) })
 * await table.start()
 * await table.dealStacked([12, 0])
 * await table.hit()
 * await table.stay()
 */
export async function seatPushflip(chain, options) {
  const { game, seats = chain.players.slice(0, 2), unit = 10n, stake = 100n * unit, invitees, ...terms } = options
  const { dealer = privateKeyToAccount(devKey('hand dealer')).address.toLowerCase() } = terms
  if (!terms.dealer) await chain.equip(dealer)
  const config = pushflipConfig({ ...terms, dealer, unit, seatCount: seats.length })
  const lobbyId = await chain.open(seats[0], { game, config, invitees })
  const enter = (from, amount, ...entry) => chain.writeHub(from, 'enterLobby', lobbyId, amount, pushflipEntry(...entry))
  const act = (from, data) => chain.writeHub(from, 'submitLobbyAction', lobbyId, data)
  for (const seat of seats) await enter(seat, stake, 'SEAT')

  /** The head of the state, read without the engine. `player` is who has the turn. */
  async function read() {
    const { gameState } = await chain.readHub('getLobby', lobbyId)
    const field = (at, size = 1) => BigInt(`0x${gameState.slice(2 + 2 * at, 2 + 2 * (at + size))}`)
    const [stage, deal, turn] = [8, 9, 10].map((at) => Number(field(at)))
    return { stage: stages[stage], deal, player: seats[turn], link: field(32, 32), entropy: field(128, 32) }
  }

  let deck
  /** Commits to a seed, and has the hub draw. Returns what the shuffle takes beside the seed. */
  async function commitSeed(seedHash, salt) {
    await chain.deliver(await act(dealer, pushflipMoves.seed(seedHash, salt)))
    const { entropy, deal } = await read()
    const place = encode('uint256, address, uint256, uint8', [BigInt(chain.chainId), chain.hub, lobbyId, deal])
    return { entropy, binding: BigInt(keccak256(place)) % MODULUS }
  }

  function commitDeck({ cards, links, proof }) {
    deck = { cards, links }
    return act(dealer, pushflipMoves.deck(links[0], proof))
  }

  async function reveal() {
    const index = deck.links.indexOf((await read()).link)
    return act(dealer, pushflipMoves.reveal(deck.cards[index], deck.links[index + 1]))
  }

  const move = async (data) => act((await read()).player, data)
  const buy = async (kind, units) => enter((await read()).player, units * unit, kind)
  const bond = (amount = stake * BigInt(seats.length)) => enter(dealer, amount, 'BOND')

  return {
    lobbyId,
    dealer,
    seats,
    config,
    enter,
    act,
    read,
    bond,
    commitSeed,
    commitDeck,
    reveal,
    /** Posts the least bond, and starts. */
    async start() {
      await bond()
      return chain.writeHub(seats[0], 'startLobby', lobbyId, '0x')
    },
    /** From `SEED` to the first turn, in a game that takes any proof. */
    async dealStacked(cards) {
      await commitSeed(1n)
      return commitDeck(stackDeck(cards))
    },
    /** Hits, and reveals the card unless a scry has. */
    async hit() {
      const receipt = await move(pushflipMoves.hit)
      return (await read()).stage === 'DRAW' ? reveal() : receipt
    },
    stay: () => move(pushflipMoves.stay),
    decline: () => move(pushflipMoves.decline),
    secondChance: () => buy('SECOND_CHANCE', 50n),
    scry: () => buy('SCRY', 25n).then(reveal),
  }
}
