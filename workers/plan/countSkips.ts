import { type Address, zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import { readWaits } from '../../chain/readWaits.js'
import type { Db } from '../../db/connect.js'
import { decodeLivenessAction, findDueWait, type LobbyHeader } from '../../engine/index.js'

/** A limit on skips is only seen if it is reached within this many of a lobby's last steps. */
export const SKIP_HISTORY_STEPS = 256

/**
 * How often each of these players has been skipped, by anyone, since their own last move. A `SKIP` names a wait, or
 * none, and not a player: so the game is asked what the state before it was waiting for.
 */
export async function countSkips(
  { db, view }: { db: Db; view: View },
  lobby: LobbyHeader,
  players: readonly Address[],
): Promise<Map<Address, number>> {
  const newestFirst = await db
    .selectFrom('steps')
    .select(['kind', 'actor', 'livenessAction', 'data', 'timestamp', 'phase', 'gameState'])
    .where('lobbyId', '=', lobby.id)
    .where('step', '<=', lobby.step)
    .orderBy('step', 'desc')
    .limit(SKIP_HISTORY_STEPS)
    .execute()

  const skips = new Map<Address, number>()
  const silent = new Set(players)
  for (const [index, { kind, actor, livenessAction, data, timestamp }] of newestFirst.entries()) {
    if (kind === 'ACTION' && livenessAction === null && actor) silent.delete(actor)
    if (silent.size === 0) break
    const [call, before] = [decodeLivenessAction(data), newestFirst[index + 1]]
    if (livenessAction !== 'SKIP' || !call || !before) continue
    const answer = await readWaits(view, { ...lobby, phase: before.phase, gameState: before.gameState })
    const skipped = ('waits' in answer && findDueWait(answer.waits, call, timestamp)?.actor) || zeroAddress
    if (silent.has(skipped)) skips.set(skipped, (skips.get(skipped) ?? 0) + 1)
  }
  return skips
}
