import type { Hex } from 'viem'
import { createLedger, foldLobby, type LobbyEvent, type LobbyHeader, type LogEntry } from '../../engine/index.js'
import type { Lobby, Past, Position } from './sources.js'

type Entry = LogEntry<LobbyEvent>

/** What the hub logs after a step, as a part of it. */
const sequels = new Set<LobbyEvent['name']>(['RandomnessRequested', 'LobbyResolved', 'PayoutDeferred'])

/** A lobby's log through a step and what that step led to. Empty if it has not come so far. */
export function throughStep(log: Entry[], step: number): Entry[] {
  const start = log.findIndex(({ event }) =>
    event.name === 'ActionCommitted' || event.name === 'RandomnessFulfilled'
      ? event.step === step
      : step === 0 && event.name === 'LobbyOpened',
  )
  if (start < 0) return []
  const belongs = ({ event }: Entry): boolean => (step === 0 ? event.name === 'Contributed' : sequels.has(event.name))
  const end = log.findIndex((entry, index) => index > start && !belongs(entry))
  return end < 0 ? log : log.slice(0, end)
}

function sumPositions({ contributions }: Past): Position[] {
  const positions = new Map<Hex, Position>()
  for (const { lobbyId, positionId, amount, blockNumber } of contributions) {
    const { stake = 0n, contributionCount = 0 } = positions.get(positionId) ?? {}
    const totals = { stake: stake + amount, contributionCount: contributionCount + 1 }
    positions.set(positionId, { lobbyId, positionId, blockNumber, ...totals })
  }
  return [...positions.values()].sort((a, b) => (a.positionId < b.positionId ? -1 : 1))
}

/** The lobby that these events leave, with the rows that the projection would have written. Null if there are none. */
export function foldPast(entries: Entry[], moment: Pick<Past, 'blockNumber' | 'timestamp'>): Lobby | null {
  const ledger = createLedger()
  const past: Past = {
    ...{ ...moment, entries, ledger, settlement: undefined, invitees: [], participants: [], contributions: [] },
    ...{ positions: [], steps: [], randomnessRequests: [], claims: [], refunds: [] },
  }
  let header: LobbyHeader | undefined
  for (const entry of entries) {
    const folded = foldLobby(header, entry)
    header = folded.header
    const { invitees, contribution, participant, step, randomnessRequest, settlement, claim, refund } = folded.rows
    if (invitees) past.invitees = invitees.sort((a, b) => (a.address < b.address ? -1 : 1))
    if (participant) past.participants[participant.index] = participant
    if (contribution) {
      past.contributions.push(contribution)
      ledger.append(contribution)
    }
    if (step) {
      past.steps.push(step)
      const request = past.randomnessRequests.at(-1)
      if (step.kind === 'RANDOMNESS' && request?.step === step.step - 1)
        Object.assign(request, { randomness: step.data, answeredBlock: step.blockNumber })
    }
    if (randomnessRequest) past.randomnessRequests.push({ ...randomnessRequest, randomness: null, answeredBlock: null })
    if (settlement) past.settlement = settlement
    if (claim) past.claims.push(claim)
    if (refund) {
      past.refunds.push(refund)
      const repaid = past.participants[ledger.participantIndex(refund.participant) ?? -1]
      if (repaid) Object.assign(repaid, { refunded: true, position: refund.position })
    }
  }
  past.positions = sumPositions(past)
  return header ? { ...header, past } : null
}
