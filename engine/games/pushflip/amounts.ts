import type { Address } from 'viem'
import type { Gift, PushflipState } from './pushflipTypes.js'

/** The amounts of the rules, in the config's `unit`. */
export const pushflipUnits = {
  leastStake: 100,
  leastGift: 25,
  leastBounty: 10,
  secondChance: 50,
  scry: 25,
  airdrop: 25,
  mostDealerPay: 50,
} as const

export const burnAddress: Address = '0x000000000000000000000000000000000000dead'

export const sumOf = (amounts: readonly bigint[]): bigint => amounts.reduce((total, amount) => total + amount, 0n)

/** The sum of the stakes. The dealer may bond up to twice this. */
export const leastBond = ({ seats }: Pick<PushflipState, 'seats'>): bigint => sumOf(seats.map(({ stake }) => stake))

/** What airdrops have left of each gift. They use up the earliest first. */
export function giftsLeft({ seats, gifts }: PushflipState, unit: bigint): Gift[] {
  let owed = sumOf(seats.map(({ airdropped }) => BigInt(airdropped))) * unit
  return gifts.map(({ sponsor, amount }) => {
    const left = amount > owed ? amount - owed : 0n
    owed -= amount - left
    return { sponsor, amount: left }
  })
}

export const treasuryOf = (state: PushflipState, unit: bigint): bigint =>
  sumOf(giftsLeft(state, unit).map(({ amount }) => amount))
