import { type Address, type Hex, numberToHex } from 'viem'
import {
  accept,
  type GameContext,
  type LegalEntry,
  type Rejection,
  reject,
  type Verdict,
} from '../../game/gameEngine.js'
import { leastBond, pushflipUnits } from './amounts.js'
import { maxHandSize } from './cards.js'
import { pushflipEntryCodec } from './pushflipCodecs.js'
import type { PushflipConfig, PushflipEntry, PushflipState } from './pushflipTypes.js'
import { emptyHanded, seatAt, withSeat } from './turns.js'

type Context = GameContext<PushflipConfig, PushflipState>
type Offer = { entrant: Address; stake: bigint }
type Entered = Verdict<{ positionId: Hex; state: PushflipState }>
type Burn = 'SECOND_CHANCE' | 'SCRY'

const positions = { bond: 0x100, treasury: 0x200, firstBounty: 0x300, burn: 0x400 }
const maxGifts = 4
const maxBounties = 10
const maxAmount = 1n << 240n

const enterAt = (position: number, state: PushflipState): Entered =>
  accept({ positionId: numberToHex(position, { size: 32 }), state })

function outOfRange(what: string, stake: bigint, least: bigint, most = maxAmount): Rejection | undefined {
  if (stake < least) return reject(`${what} is at least ${least}, not ${stake}.`)
  return stake > most ? reject(`${what} is at most ${most}, not ${stake}.`) : undefined
}

function takeSeat({ config, state, timestamp }: Context, { entrant, stake }: Offer): Entered {
  if (entrant === config.dealer) return reject('The dealer may not take a seat.')
  if (state.seats.some(({ player }) => player === entrant)) return reject(`${entrant} already has a seat.`)
  if (state.seats.length >= config.seatCount) return reject('Every seat is taken.')
  const seat = { player: entrant, stake, status: 'PLAYING', burned: 0, airdropped: 0, ...emptyHanded } as const
  const seats = [...state.seats, seat]
  const since = seats.length === config.seatCount ? timestamp : state.since
  const least = BigInt(pushflipUnits.leastStake) * config.unit
  return outOfRange('A stake', stake, least) ?? enterAt(state.seats.length, { ...state, seats, since })
}

function postBond({ config, state, timestamp }: Context, { entrant, stake }: Offer): Entered {
  if (entrant !== config.dealer) return reject(`Only the dealer, ${config.dealer}, posts the bond.`)
  if (state.seats.length < config.seatCount) return reject('The bond comes once the seats are full.')
  if (state.bond > 0n) return reject('The bond is already posted.')
  const least = leastBond(state)
  const bonded = { ...state, bond: stake, since: timestamp }
  return outOfRange('The bond', stake, least, 2n * least) ?? enterAt(positions.bond, bonded)
}

function sponsor({ config: { unit }, state }: Context, { entrant, stake }: Offer, entry: PushflipEntry): Entered {
  const { gifts, bounties } = state
  const gift = { sponsor: entrant, amount: stake }
  if (entry.kind !== 'BOUNTY') {
    if (gifts.length >= maxGifts) return reject(`The treasury takes ${maxGifts} gifts at most.`)
    const least = BigInt(pushflipUnits.leastGift) * unit
    return outOfRange('A gift', stake, least) ?? enterAt(positions.treasury, { ...state, gifts: [...gifts, gift] })
  }
  if (bounties.length >= maxBounties) return reject(`A table takes ${maxBounties} bounties at most.`)
  const bounty = { ...gift, kind: entry.bounty, threshold: entry.threshold }
  return (
    outOfRange('A bounty', stake, BigInt(pushflipUnits.leastBounty) * unit) ??
    enterAt(positions.firstBounty + bounties.length, { ...state, bounties: [...bounties, bounty] })
  )
}

const unitsOf = (burn: Burn): number => (burn === 'SCRY' ? pushflipUnits.scry : pushflipUnits.secondChance)

/** Why this seat may not buy that now, if it may not. */
function refuseBurn({ lobby, state }: Context, seat: number | null, burn: Burn): Rejection | undefined {
  if (lobby.phase !== 'WAITING_PLAYER_ACTION' || seat === null || seat !== state.turn) {
    return reject(`Only the seat whose turn it is may buy a ${burn}.`)
  }
  if (state.stage !== (burn === 'SCRY' ? 'TURN' : 'BUST')) return reject(`There is no ${burn} in ${state.stage}.`)
  // A seat that has had its second chance never waits in `BUST`.
  if (burn === 'SECOND_CHANCE') return undefined
  const { hand, hasScried } = seatAt(state, seat)
  if (hasScried) return reject(`Seat ${seat} has had its scry in this deal.`)
  if (hand.length >= maxHandSize) return reject('A full hand cannot scry.')
  return state.next === null ? undefined : reject('The next card is already known.')
}

function buy(ctx: Context, { entrant, stake }: Offer, burn: Burn): Entered {
  const { config, state, timestamp: since } = ctx
  const seat = state.seats.findIndex(({ player }) => player === entrant)
  const refusal = refuseBurn(ctx, seat, burn)
  if (refusal) return refusal
  const price = BigInt(unitsOf(burn)) * config.unit
  if (stake !== price) return reject(`A ${burn} burns ${price}, not ${stake}.`)

  const { hand, burned } = seatAt(state, seat)
  const paid = withSeat({ ...state, since }, seat, { burned: burned + unitsOf(burn) })
  if (burn === 'SCRY') return enterAt(positions.burn, { ...withSeat(paid, seat, { hasScried: true }), stage: 'SCRY' })
  const saved = withSeat(paid, seat, { hasTakenSecondChance: true, hand: hand.slice(0, -1) })
  return enterAt(positions.burn, { ...saved, stage: 'TURN', discards: [...state.discards, ...hand.slice(-1)] })
}

export function enterPushflip(ctx: Context, offer: Offer & { data: Hex }): Entered {
  let entry: PushflipEntry
  try {
    entry = pushflipEntryCodec.decode(offer.data)
  } catch (error) {
    return reject(`The entry is malformed: ${error instanceof Error ? error.message : String(error)}`)
  }
  if (entry.kind === 'SECOND_CHANCE' || entry.kind === 'SCRY') return buy(ctx, offer, entry.kind)
  if (ctx.lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`There is no ${entry.kind} entry in ${ctx.lobby.phase}.`)
  if (entry.kind === 'SEAT') return takeSeat(ctx, offer)
  return entry.kind === 'BOND' ? postBond(ctx, offer) : sponsor(ctx, offer, entry)
}

/** The second chance or the scry, if this seat may buy it now. */
export function seatEntries(ctx: Context, seat: number | null): LegalEntry[] {
  return (['SECOND_CHANCE', 'SCRY'] as const)
    .filter((kind) => !refuseBurn(ctx, seat, kind))
    .map((kind) => ({
      kind,
      stake: BigInt(unitsOf(kind)) * ctx.config.unit,
      data: pushflipEntryCodec.encode({ kind }),
    }))
}
