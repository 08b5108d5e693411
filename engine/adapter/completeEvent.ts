import { zeroAddress, zeroHash } from 'viem'
import { splitPot } from '../fee.js'
import { entryTotals } from '../ledger/entryTotals.js'
import { hubEventLayouts } from '../log/encodeHubEvent.js'
import type { HubEvent, Stamp } from '../log/hubEvents.js'
import { isLive } from '../phases.js'
import type { Match } from '../replay/replayEvent.js'
import type { AdaptedEvent } from './adaptedEvent.js'
import type { HubGap } from './hubGaps.js'

type Fields = Record<string, unknown>

/** What stands in for each thing that a hub lacks. */
function standIns(gaps: readonly HubGap[], fee: unknown): Fields {
  const byGap: Record<HubGap, Fields> = {
    digest: {},
    gameState: { gameState: '0x' },
    lobbyKey: { lobbyKey: zeroHash },
    positionId: { positionId: zeroHash },
    recipients: { recipients: [] },
    feeShares: { feeParties: Array(4).fill(zeroAddress), feeShares: [0n, 0n, 0n, fee] },
  }
  return Object.assign({}, ...gaps.map((gap) => byGap[gap]))
}

/** The running totals, by the hub's usual arithmetic. */
function derive({ header, ledger, recipients }: Match, event: AdaptedEvent): Fields {
  const { pot, held, step } = header
  switch (event.name) {
    case 'Contributed': {
      const { participant, amount = 0n, positionId = zeroHash } = event
      return entryTotals(header, ledger, { participant, amount, positionId })
    }
    case 'ActionCommitted':
    case 'RandomnessFulfilled':
      return { step: step + 1, requestId: 0n, ...(event.phase !== 'RESOLVED' && { recipients: [] }) }
    case 'RandomnessRequested':
      return { step }
    case 'LobbyResolved': {
      const { fee = splitPot(pot, header.feeBps).fee } = event
      const { winner = (recipients.length === 1 && recipients[0]) || zeroAddress } = event
      return { fee, distributable: pot - fee, winner, mode: winner === zeroAddress ? 'CLAIMABLE' : 'IMMEDIATE' }
    }
    case 'PayoutClaimed':
      return { amount: held }
    case 'WinningsClaimed':
      return { remaining: held - (event.amount ?? 0n) }
    case 'LobbyCancelled':
      return { refundable: pot }
    case 'RefundClaimed': {
      const { amount = ledger.getParticipantContext(event.participant).totalStake } = event
      return { amount, remaining: held - amount }
    }
    default:
      return {}
  }
}

/** The tables are keyed by these, so the hub's own count must be ours. */
const COUNTS = ['step', 'contributionId', 'participantIndex']
const NOBODY = { operator: zeroAddress, provider: zeroAddress, developer: zeroAddress, invitees: [] }
const NO_DATA = { openData: '0x', entryData: '0x', claimData: '0x', cancelData: '0x' }

/** With no count to show it, a missing log shows only as an event that cannot follow the ones before it. */
function whyOutOfPlace(match: Match | undefined, event: AdaptedEvent): string | undefined {
  if (!('lobbyId' in event)) return undefined
  if (event.name === 'LobbyOpened') return match && 'has been opened already'
  if (!match) return 'was never opened: START_BLOCK may be too late'
  const { phase, mode } = match.header
  const fits: Partial<Record<AdaptedEvent['name'], boolean>> = {
    LobbyResolved: phase === 'RESOLVED' && mode === 'NONE',
    PayoutDeferred: mode === 'IMMEDIATE',
    PayoutClaimed: mode === 'IMMEDIATE',
    WinningsClaimed: mode === 'CLAIMABLE',
    RefundClaimed: phase === 'CANCELLED',
  }
  return (fits[event.name] ?? isLive(phase)) ? undefined : `is in ${phase}, with settlement mode ${mode}`
}

/**
 * One of our events, whole, from a normalised one of an adapter. It throws if that is incomplete or out of place.
 *
 * @param match The event's lobby as it was before, if it has one.
 */
export function completeEvent(
  event: AdaptedEvent,
  { match, gaps, stamp }: { match: Match | undefined; gaps: readonly HubGap[]; stamp: Stamp },
): HubEvent {
  const misfit = whyOutOfPlace(match, event)
  if (misfit) throw new Error(`${event.name} cannot follow, as lobby ${Object(event).lobbyId} ${misfit}`)
  const derived = match ? derive(match, event) : {}
  const known: Fields = { ...NOBODY, ...NO_DATA, ...derived, ...event, ...stamp }
  const miscounted = COUNTS.find((name) => known[name] !== derived[name])
  if (miscounted) {
    const [given, due] = [known[miscounted], derived[miscounted]]
    throw new Error(`${event.name}.${miscounted} is ${given} where ${due} is due: a log may be missing or repeated`)
  }
  const values = { ...known, ...standIns(gaps, known.fee) }
  const fields = (hubEventLayouts.get(event.name)?.fields ?? []).map(({ name }) => {
    const value = values[name]
    if (value === undefined)
      throw new TypeError(`${event.name}.${name} is missing. Give it, or say what the hub \`lacks\``)
    if (typeof value === 'bigint' && value < 0n)
      throw new RangeError(`${event.name} pays out more than its lobby holds`)
    return [name, value]
  })
  return { name: event.name, ...Object.fromEntries(fields) }
}
