import type { Address } from 'viem'
import type { EngineDescriptor, LobbyChoice, Offering } from '../../game/descriptor.js'
import { pushflipUnits } from './amounts.js'
import type { PushflipConfig } from './pushflipTypes.js'

const table: Omit<Offering, 'id' | 'name' | 'clocks'> = {
  seatCounts: [2, 3, 4],
  timeoutPolicy: 'SKIP',
  undo: false,
  seatColours: [
    { key: 'ruby', name: { en: 'Ruby' }, hex: '#e0556b' },
    { key: 'sapphire', name: { en: 'Sapphire' }, hex: '#5b9be6' },
    { key: 'topaz', name: { en: 'Topaz' }, hex: '#e9b949' },
    { key: 'jade', name: { en: 'Jade' }, hex: '#4fb98a' },
  ],
}

export const pushflipDescriptor: EngineDescriptor = {
  rulesId: 'pushflip',
  rulesVersion: 1,
  build: '1.0.0',
  name: { en: 'PushFlip' },
  offerings: [
    { ...table, id: 'live', name: { en: 'Live' }, clocks: [5, 20, 30, 60] },
    { ...table, id: 'leisurely', name: { en: 'Leisurely' }, clocks: [300, 3600] },
  ],
}

/** In units: 2% of the least stake. */
const dealerPayUnits = 2n

/** The dealer must wait for confirmations and make a proof, however fast the players' clock. */
const leastDealerSeconds = (turnSeconds: number): number => (turnSeconds <= 60 ? 60 : 300)
/** Enough for a dealer with the default limits of a public chain. */
const USUAL_DEALER_SECONDS = 180

/** The stake is rounded down to a whole number of hundreds, and is at least 100. */
export function configurePushflip({ stake, seatCount, clockSeconds, opener, dealer }: LobbyChoice): PushflipConfig {
  const unit = stake / BigInt(pushflipUnits.leastStake) || 1n
  return {
    dealer: (dealer ?? opener).toLowerCase() as Address,
    dealerPay: dealerPayUnits * unit,
    unit,
    seatCount,
    turnSeconds: clockSeconds,
    dealerSeconds: Math.max(leastDealerSeconds(clockSeconds), USUAL_DEALER_SECONDS),
  }
}

export function pushflipOfferingOf({ turnSeconds, dealerSeconds }: PushflipConfig): string | undefined {
  if (dealerSeconds < leastDealerSeconds(turnSeconds)) return undefined
  return pushflipDescriptor.offerings.find(({ clocks }) => clocks.includes(turnSeconds))?.id
}
