import type { Contributed } from '../log/hubEvents.js'
import type { Ledger } from './createLedger.js'
import type { LobbyHeader } from './rows.js'

type Entry = Pick<Contributed, 'participant' | 'amount' | 'positionId'>

export type EntryTotals = Pick<
  Contributed,
  | 'contributionId'
  | 'cumulativePot'
  | 'participantIndex'
  | 'participantStake'
  | 'participantContributions'
  | 'positionStake'
>

/** The running totals that an entry leads to, from its lobby as it was before. */
export function entryTotals(
  header: LobbyHeader,
  ledger: Ledger,
  { participant, amount, positionId }: Entry,
): EntryTotals {
  const { totalStake, contributionCount } = ledger.getParticipantContext(participant)
  return {
    contributionId: BigInt(header.contributionCount),
    cumulativePot: header.pot + amount,
    participantIndex: BigInt(ledger.participantIndex(participant) ?? header.participantCount),
    participantStake: totalStake + amount,
    participantContributions: BigInt(contributionCount + 1),
    positionStake: ledger.getPositionStake(positionId) + amount,
  }
}
