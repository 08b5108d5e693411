import { type Hex, keccak256 } from 'viem'
import { type Position, participantsOf } from '../play/position.js'

// Where HubLedger.sol keeps a lobby's ledger: the slot of `_lobbies`, and those of the fields within a `Lobby`.
const LOBBIES = 1n
const fields = { participantList: 11n, contributions: 12n, participants: 13n, positionStakes: 14n }

const word = (value: bigint): string => value.toString(16).padStart(64, '0')
const itemsOf = (array: bigint): bigint => BigInt(keccak256(`0x${word(array)}`))
const entryOf = (mapping: bigint, key: bigint): bigint => BigInt(keccak256(`0x${word(key)}${word(mapping)}`))

/** The storage in which the real hub shows this position's ledger to a game, as a call's state override. */
export function ledgerStorage(position: Position): Record<Hex, Hex> {
  const { lobby, records, ledger } = position
  const storage: Record<Hex, Hex> = {}
  const write = (from: bigint, ...values: bigint[]): void => {
    for (const [at, value] of values.entries()) storage[`0x${word(from + BigInt(at))}`] = `0x${word(value)}`
  }
  const base = entryOf(LOBBIES, lobby.id)
  const participants = participantsOf(position)

  write(base + fields.participantList, BigInt(participants.length))
  write(itemsOf(base + fields.participantList), ...participants.map(BigInt))
  for (const [index, participant] of participants.entries()) {
    const { totalStake, contributionCount } = ledger.getParticipantContext(participant)
    const counts = BigInt(index) | (BigInt(contributionCount) << 64n)
    write(entryOf(base + fields.participants, BigInt(participant)), totalStake, counts)
  }

  write(base + fields.contributions, BigInt(records.length))
  const contributions = records.flatMap(({ participant, contributedAt, positionId, cumulativePot }) => [
    BigInt(participant) | (contributedAt << 160n),
    BigInt(positionId),
    cumulativePot,
  ])
  write(itemsOf(base + fields.contributions), ...contributions)
  for (const id of new Set(records.map(({ positionId }) => positionId))) {
    write(entryOf(base + fields.positionStakes, BigInt(id)), ledger.getPositionStake(id))
  }
  return storage
}
