import type { Hex } from 'viem'
import { createTableCodec, type LobbyHeader } from '../../engine/index.js'
import type { Action } from '../duty.js'

/** Every transcript game has this state, so it is read with no engine. */
const tableCodec = createTableCodec<Hex>({ encode: (word) => word, decode: (word) => word })

/** For a lobby of a transcript game: a settlement of each seat that waits for one, once all have stopped playing. */
export function actionsForSettling({ phase, gameState }: Pick<LobbyHeader, 'phase' | 'gameState'>): Action[] {
  if (phase !== 'IN_PROGRESS') return []
  try {
    const { seats } = tableCodec.decode(gameState)
    return seats.flatMap(({ status, player }, seat) => (status === 'FINISHED' ? { kind: 'settle', player, seat } : []))
  } catch {
    // Its deadlines still end the match.
    return []
  }
}
