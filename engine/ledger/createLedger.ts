import type { Address, Hex } from 'viem'

export type ContributionRecord = {
  contributionId: number
  participant: Address
  amount: bigint
  positionId: Hex
  cumulativePot: bigint
  contributedAt: bigint
}

export type ParticipantContext = { joined: boolean; totalStake: bigint; contributionCount: number }

/** One lobby's contributions, as `IPvpLobbyLedgerV2` shows them to a contract. Addresses are in lower case. */
export type Ledger = {
  getContribution(id: number): ContributionRecord | undefined
  participantAt(index: number): Address | undefined
  participantIndex(participant: Address): number | undefined
  getParticipantContext(participant: Address): ParticipantContext
  getPositionStake(positionId: Hex): bigint
}

export type WritableLedger = Ledger & { append(record: ContributionRecord): void }

/** A ledger that sums its own totals from the records, each in constant time. */
export function createLedger(records: Iterable<ContributionRecord> = []): WritableLedger {
  const contributions: ContributionRecord[] = []
  const order: Address[] = []
  const participants = new Map<Address, { index: number; totalStake: bigint; contributionCount: number }>()
  const positions = new Map<Hex, bigint>()

  const ledger: WritableLedger = {
    getContribution: (id) => contributions[id],
    participantAt: (index) => order[index],
    participantIndex: (participant) => participants.get(participant)?.index,
    getParticipantContext(participant) {
      const { totalStake = 0n, contributionCount = 0 } = participants.get(participant) ?? {}
      return { joined: contributionCount > 0, totalStake, contributionCount }
    },
    getPositionStake: (positionId) => positions.get(positionId) ?? 0n,
    append(record) {
      const { participant, amount, positionId } = record
      const totals = participants.get(participant) ?? {
        index: order.push(participant) - 1,
        totalStake: 0n,
        contributionCount: 0,
      }
      totals.totalStake += amount
      totals.contributionCount += 1
      participants.set(participant, totals)
      positions.set(positionId, ledger.getPositionStake(positionId) + amount)
      contributions.push(record)
    },
  }
  for (const record of records) ledger.append(record)
  return ledger
}
