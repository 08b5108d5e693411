import { type Address, type Hex, zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import { readWaits } from '../../chain/readWaits.js'
import type { Db } from '../../db/connect.js'
import { decodeLivenessAction, findDueWait, type LobbyHeader } from '../../engine/index.js'

/** A limit on skips is only seen if it is reached within this many of a lobby's last steps. */
export const SKIP_HISTORY_STEPS = 256

async function participantNamed(db: Db, { id }: LobbyHeader, subject: Hex): Promise<Address | undefined> {
  const address: Address = `0x${subject.slice(-40)}`
  const participant = db.selectFrom('participants').select('address').where('lobbyId', '=', id)
  return (await participant.where('address', '=', address).executeTakeFirst())?.address
}

/**
 * How often each of these players has been skipped, by anyone, since their own last move. A `SKIP` names a wait, or
 * none, and not a player: so the game is asked what the state before it was waiting for. Where the hub logs no
 * states, a skip counts against every silent player, unless its subject is a participant's address.
 */
export async function countSkips(
  { db, view, logsState }: { db: Db; view: View; logsState: boolean },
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
  const count = (player: Address): unknown => skips.set(player, (skips.get(player) ?? 0) + 1)
  const silent = new Set(players)
  for (const [index, { kind, actor, livenessAction, data, timestamp }] of newestFirst.entries()) {
    if (kind === 'ACTION' && livenessAction === null && actor) silent.delete(actor)
    if (silent.size === 0) break
    const [call, before] = [decodeLivenessAction(data), newestFirst[index + 1]]
    if (livenessAction !== 'SKIP' || !call || !before) continue
    if (!logsState) {
      const named = await participantNamed(db, lobby, call.subject)
      for (const player of silent) if ((named ?? player) === player) count(player)
      continue
    }
    const answer = await readWaits(view, { ...lobby, phase: before.phase, gameState: before.gameState })
    const skipped = ('waits' in answer && findDueWait(answer.waits, call, timestamp)?.actor) || zeroAddress
    if (silent.has(skipped)) count(skipped)
  }
  return skips
}
