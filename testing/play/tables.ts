import type { Address, Hex } from 'viem'
import type { GameEngine, LobbyChoice } from '../../engine/index.js'
import { cast } from './cast.js'
import type { Random } from './createRandom.js'
import { playCall } from './playCall.js'
import { openingCall } from './playMatch.js'
import { type Table, unopened } from './position.js'

/** What the author's own configs are made from. */
export type Occasion = Pick<LobbyChoice, 'stake' | 'opener' | 'now'> & { dealer?: Address }

/** One kind of lobby: an offering with a seat count and a clock, or one of the author's configs. */
export type Variant = (occasion: Occasion) => { config: unknown; choice?: LobbyChoice }

export type Venue = Pick<Table, 'engine' | 'parties' | 'hub' | 'token' | 'lobbyId' | 'feeBps' | 'openedAt'>

/** A stake that every game should take. */
export const USUAL_STAKE = 10n ** 18n
export const usualOccasion: Occasion = {
  stake: USUAL_STAKE,
  opener: cast.host,
  dealer: cast.dealer,
  now: 2_000_000_000n,
}

/** Each offering, with each of its seat counts and clocks. */
export function offeredVariants(engine: GameEngine): Variant[] {
  const orZero = (numbers: readonly number[]): readonly number[] => (numbers.length > 0 ? numbers : [0])
  return engine.descriptor.offerings.flatMap((offering) =>
    orZero(offering.seatCounts).flatMap((seatCount) =>
      orZero(offering.clocks).map(
        (clockSeconds): Variant =>
          (occasion) => {
            const choice = { ...occasion, offering, seatCount, clockSeconds }
            return { config: engine.configure({ ...choice }), choice }
          },
      ),
    ),
  )
}

export function drawVenue(engine: GameEngine, random: Random): Venue {
  const feeBps = random.pick([0, 200, 200, 1000, random.below(1000)])
  const openedAt = usualOccasion.now + BigInt(random.below(10 ** 6))
  return { engine, hub: cast.hub, token: cast.token, lobbyId: BigInt(1 + random.below(10 ** 4)), feeBps, openedAt }
}

export function setTable(venue: Venue, variant: Variant, stake: bigint, opener: Address, random: Random): Table {
  const { config, choice } = variant({ stake, opener, dealer: cast.dealer, now: venue.openedAt })
  const secrets = cast.players.map(() => random.bytes(32))
  const encoded = venue.engine.codecs.config.encode(config).toLowerCase() as Hex
  return { ...venue, config: encoded, choice, opener, secrets }
}

export const opens = (table: Table): boolean => playCall(unopened(table), openingCall(table)) !== undefined

/** A table with a tiny, odd or huge stake, if the game takes it. `isOdd` asks for one that leaves dust in a draw. */
export function drawTable(venue: Venue, variant: Variant, random: Random, isOdd = false): Table {
  const sizes = [
    0n,
    1n,
    BigInt(2 + random.below(8)),
    BigInt(random.bytes(3)),
    USUAL_STAKE + 1n,
    BigInt(random.bytes(15)),
  ]
  const opener = random.pick([cast.host, ...cast.players.slice(0, 1)])
  // Two such stakes, less a fee of 2%, are odd.
  const stake = isOdd ? USUAL_STAKE + 25n : random.pick(sizes)
  const place = isOdd ? { ...venue, feeBps: 200 } : venue
  try {
    const table = setTable(place, variant, stake, opener, random)
    if (opens(table)) return table
  } catch {
    // The config's codec has no room for this stake.
  }
  return setTable(venue, variant, USUAL_STAKE, opener, random)
}
