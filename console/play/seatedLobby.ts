import { createStore } from '../api/createStore.js'
import { wordsOf } from '../boards/gameWords.js'
import { house } from '../ui/Account.js'
import type { SeatSubscription } from './generated/operations.js'

/** A lobby, with what it is to the visitor. */
export type SeatedLobby = NonNullable<SeatSubscription['lobby']['lobby']>

/** The id of the lobby that the visitor has just sat down in, until its page shows their seat. */
export const arrivingAt = createStore<string | null>(null)

/** A reset chain uses the same ids again. */
export const matchOf = ({ id, openedAt }: SeatedLobby): string => `${id}@${openedAt}`

export const hasEnded = ({ phase }: SeatedLobby): boolean => phase === 'RESOLVED' || phase === 'CANCELLED'

/** Such as `bones@1`. */
export const rulesOf = ({ game: { engine } }: SeatedLobby): string => `${engine?.rulesId}@${engine?.rulesVersion}`

/** A party's role in the lobby, a player's nickname, or `you`. */
export function nameOf(lobby: SeatedLobby, visitor: string, address: string): string {
  if (address === visitor) return 'you'
  if (address === house.get()) return 'the House'
  const role = wordsOf(lobby)?.roles(lobby.view, lobby.participants.nodes).get(address)
  if (role) return `the ${role.toLowerCase()}`
  return lobby.participants.nodes.find((one) => one.address === address)?.nickname ?? 'another player'
}
