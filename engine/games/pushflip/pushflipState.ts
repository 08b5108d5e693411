import type { Hex } from 'viem'
import type { Codec } from '../../game/gameEngine.js'
import { byteAt, fieldAt, packPlayer, packUint } from '../packedFields.js'
import { isCard, maxHandSize } from './cards.js'
import {
  type Bounty,
  bountyKinds,
  type Card,
  type Gift,
  type PushflipSeat,
  type PushflipState,
  pushflipStages,
  pushflipStatuses,
} from './pushflipTypes.js'

const none = 0xff
const discardRoom = 16
/** In bytes. */
const sizes = { head: 192, seat: 69, gift: 52, bounty: 57 }
const flags = { secondChance: 1, scry: 2, pushFlip: 4 }

const bigAt = (data: Hex, offset: number, size: number): bigint => BigInt(fieldAt(data, offset, size))

function refuse(data: Hex, offset: number, what: string): never {
  throw new RangeError(`Byte ${offset} of the PushFlip state is ${byteAt(data, offset)}, which is no ${what}.`)
}

const nameAt = <Name>(data: Hex, offset: number, names: readonly Name[], what: string): Name =>
  names[byteAt(data, offset)] ?? refuse(data, offset, what)

const byteBelow = (data: Hex, offset: number, limit: number, what: string): number =>
  byteAt(data, offset) < limit ? byteAt(data, offset) : refuse(data, offset, what)

const cardAt = (data: Hex, offset: number): Card =>
  isCard(byteAt(data, offset)) ? byteAt(data, offset) : refuse(data, offset, 'card')

/** A count, then that many cards, then zeros. */
function cardsAt(data: Hex, offset: number, room: number): Card[] {
  const count = byteBelow(data, offset, room + 1, 'number of cards')
  const cards = []
  for (let index = 0; index < room; index++) {
    if (index < count) cards.push(cardAt(data, offset + 1 + index))
    else byteBelow(data, offset + 1 + index, 1, 'padding')
  }
  return cards
}

function seatAt(data: Hex, offset: number): PushflipSeat {
  const bits = byteBelow(data, offset + 53, 8, 'set of flags')
  return {
    player: fieldAt(data, offset, 20),
    stake: bigAt(data, offset + 20, 32),
    status: nameAt(data, offset + 52, pushflipStatuses, 'status'),
    hasTakenSecondChance: (bits & flags.secondChance) !== 0,
    hasScried: (bits & flags.scry) !== 0,
    isPushFlip: (bits & flags.pushFlip) !== 0,
    burned: Number(fieldAt(data, offset + 54, 2)),
    airdropped: Number(fieldAt(data, offset + 56, 2)),
    hand: cardsAt(data, offset + 58, maxHandSize),
  }
}

const giftAt = (data: Hex, offset: number): Gift => ({
  sponsor: fieldAt(data, offset, 20),
  amount: bigAt(data, offset + 20, 32),
})

const bountyAt = (data: Hex, offset: number): Bounty => ({
  ...giftAt(data, offset),
  kind: nameAt(data, offset + 52, bountyKinds, 'kind of bounty'),
  threshold: Number(fieldAt(data, offset + 53, 4)),
})

const packBytes = (bytes: readonly number[]): string => bytes.map((byte) => packUint(byte, 1)).join('')

function packCards(cards: readonly Card[], room: number): string {
  if (cards.length > room) throw new RangeError(`${cards.length} cards do not fit the state's room for ${room}.`)
  return packBytes([cards.length, ...cards]) + '00'.repeat(room - cards.length)
}

function packSeat(seat: PushflipSeat): string {
  const bits =
    (seat.hasTakenSecondChance ? flags.secondChance : 0) |
    (seat.hasScried ? flags.scry : 0) |
    (seat.isPushFlip ? flags.pushFlip : 0)
  return [
    packPlayer(seat.player) + packUint(seat.stake, 32),
    packBytes([pushflipStatuses.indexOf(seat.status), bits]),
    packUint(seat.burned, 2) + packUint(seat.airdropped, 2),
    packCards(seat.hand, maxHandSize),
  ].join('')
}

const packGift = ({ sponsor, amount }: Gift): string => packPlayer(sponsor) + packUint(amount, 32)
const packBounty = (bounty: Bounty): string =>
  packGift(bounty) + packUint(bountyKinds.indexOf(bounty.kind), 1) + packUint(bounty.threshold, 4)

/** The contract's packed bytes. Whatever decodes encodes back to the same bytes. */
export const pushflipStateCodec: Codec<PushflipState> = {
  encode(state): Hex {
    const { seats, gifts, bounties } = state
    const fields = [
      packUint(state.since, 8),
      packBytes([pushflipStages.indexOf(state.stage), state.deal, state.turn ?? none, state.next ?? none]),
      packBytes([seats.length, gifts.length, bounties.length]),
      packCards(state.discards, discardRoom),
      ...[state.link, state.seedHash, BigInt(state.salt), state.entropy, state.bond].map((word) => packUint(word, 32)),
      ...seats.map(packSeat),
      ...gifts.map(packGift),
      ...bounties.map(packBounty),
    ]
    return `0x${fields.join('')}`
  },
  decode(given): PushflipState {
    const data = given.toLowerCase() as Hex
    const bytes = (data.length - 2) / 2
    if (!/^0x[0-9a-f]*$/.test(data) || bytes < sizes.head) {
      throw new TypeError(`A PushFlip state is at least ${sizes.head} bytes of hex, and this is ${given}.`)
    }
    const [seatCount, giftCount, bountyCount] = [byteAt(data, 12), byteAt(data, 13), byteAt(data, 14)]
    const giftsAt = sizes.head + seatCount * sizes.seat
    const bountiesAt = giftsAt + giftCount * sizes.gift
    const end = bountiesAt + bountyCount * sizes.bounty
    if (bytes !== end) throw new TypeError(`This PushFlip state is ${bytes} bytes, and its counts call for ${end}.`)
    return {
      since: bigAt(data, 0, 8),
      stage: nameAt(data, 8, pushflipStages, 'stage'),
      deal: byteAt(data, 9),
      turn: byteAt(data, 10) === none ? null : byteBelow(data, 10, seatCount, 'seat'),
      next: byteAt(data, 11) === none ? null : cardAt(data, 11),
      discards: cardsAt(data, 15, discardRoom),
      link: bigAt(data, 32, 32),
      seedHash: bigAt(data, 64, 32),
      salt: fieldAt(data, 96, 32),
      entropy: bigAt(data, 128, 32),
      bond: bigAt(data, 160, 32),
      seats: Array.from({ length: seatCount }, (_, index) => seatAt(data, sizes.head + index * sizes.seat)),
      gifts: Array.from({ length: giftCount }, (_, index) => giftAt(data, giftsAt + index * sizes.gift)),
      bounties: Array.from({ length: bountyCount }, (_, index) => bountyAt(data, bountiesAt + index * sizes.bounty)),
    }
  },
}
