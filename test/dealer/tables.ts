import { zeroHash } from 'viem'

// Tables as plain values, for the pure decisions of the dealer and the House.

const addressOf = (digit) => `0x${digit.repeat(40)}`
export const [dealer, house, alice, bob, token, game, other] = [...'1234567'].map(addressOf)

export const seat = (player, stake = 1000n, hand = []) => ({
  player,
  stake,
  hand,
  status: 'PLAYING',
  hasTakenSecondChance: false,
  hasScried: false,
  isPushFlip: false,
  burned: 0,
  airdropped: 0,
})

/** A full table that waits for its bond. */
export const tableWith = ({ lobby, config, state, ...rest } = {}) => ({
  game,
  lobby: { id: 1n, token, pot: 2000n, feeBps: 0, phase: 'WAITING_FOR_PLAYERS', ...lobby },
  config: { dealer, dealerPay: 5n, unit: 2n, seatCount: 2, turnSeconds: 60, dealerSeconds: 200, ...config },
  state: {
    ...{ since: 0n, stage: 'SEATING', deal: 0, turn: null, next: null, discards: [], gifts: [], bounties: [] },
    ...{ link: 0n, seedHash: 0n, salt: zeroHash, entropy: 0n, bond: 0n, seats: [seat(alice), seat(bob)] },
    ...state,
  },
  ...rest,
})

export const inPlay = (state) =>
  tableWith({
    lobby: { phase: 'WAITING_PLAYER_ACTION' },
    state: { bond: 2000n, deal: 1, turn: 0, seedHash: 7n, entropy: 8n, link: 9n, ...state },
  })
