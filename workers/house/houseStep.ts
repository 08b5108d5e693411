import { createHmac } from 'node:crypto'
import { type Address, bytesToBigInt, type Hex, hexToBytes } from 'viem'
import { isLive, type Step, type Table } from '../agent/agent.js'

export const seatOf = (house: Address, { state }: Table): number =>
  state.seats.findIndex(({ player }) => player === house)

/** The decision that the House owes a table. Each of a match has an id of its own, which only a card can change. */
export function houseStep(house: Address, table: Table | undefined): Step | undefined {
  if (!table || !isLive(table)) return undefined
  const { stage, deal, turn, link, seats } = table.state
  const seat = seats[turn ?? -1]
  if (seat?.player !== house || (stage !== 'TURN' && stage !== 'BUST')) return undefined
  return { kind: 'MOVE', id: `${stage}-${deal}-${seat.hand.length}-${link.toString(16).slice(-32)}`.toLowerCase() }
}

/** Returns the House's generator: a number from 0 to 9 for each decision, the same on a retry, and secret without its key. */
export function createDraws(
  privateKey: Hex,
  { chainId, hub }: { chainId: number; hub: Address },
): (lobbyId: bigint, step: Step) => number {
  const drawKey = createHmac('sha256', hexToBytes(privateKey)).update('potkeeper.house.draw').digest()
  return (lobbyId, { id }) =>
    Number(bytesToBigInt(createHmac('sha256', drawKey).update([chainId, hub, lobbyId, id].join()).digest()) % 10n)
}
