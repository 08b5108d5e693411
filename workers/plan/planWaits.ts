import { sql } from 'kysely'
import { zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import type { Db } from '../../db/connect.js'
import type { LobbyHeader, Wait } from '../../engine/index.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { Duty } from '../duty.js'
import { actionsForWaits } from './actionsForWaits.js'
import { countSkips } from './countSkips.js'
import { createSkipCounter } from './createSkipCounter.js'
import { type ChainTime, moveDuty } from './moveDuty.js'
import { type GameIdentity, type Policies, policyOf } from './policyOf.js'

export type WaitPlanner = Policies & { db: Db; view: View; logsState: boolean; warnOnce: WarnOnce }

type Overdue = { lobby: LobbyHeader; game: GameIdentity; waits: Wait[] }

async function loadOverdue(db: Db, now: bigint): Promise<Overdue[]> {
  const rows = await db
    .selectFrom('waits')
    .innerJoin('observations', 'observations.lobbyId', 'waits.lobbyId')
    .innerJoin('lobbies', 'lobbies.id', 'waits.lobbyId')
    .innerJoin('games', 'games.address', 'lobbies.game')
    .selectAll('lobbies')
    .select(['kind', 'actor', 'subject', 'dueAt', 'forfeitAt', 'rulesId', 'rulesVersion'])
    .where(sql<boolean>`least(due_at, forfeit_at) < ${now} and not pending`)
    .orderBy('waits.index')
    .execute()
  const overdue = new Map<bigint, Overdue>()
  for (const { kind, actor, subject, dueAt, forfeitAt, rulesId, rulesVersion, ...lobby } of rows) {
    const found = overdue.get(lobby.id) ?? { lobby, game: { address: lobby.game, rulesId, rulesVersion }, waits: [] }
    found.waits.push({ kind, actor: actor ?? zeroAddress, subject, dueAt: dueAt ?? 0n, forfeitAt: forfeitAt ?? 0n })
    overdue.set(lobby.id, found)
  }
  return [...overdue.values()]
}

/** Returns what plans skips, forfeits and advances. */
export function planWaits(planner: WaitPlanner): (time: ChainTime) => Promise<Duty[]> {
  const { db, warnOnce } = planner
  const skipsIn = createSkipCounter((lobby, players) => countSkips(planner, lobby, players), warnOnce)

  return async (time) => {
    const plans = (await loadOverdue(db, time.next)).map(async ({ lobby, game, waits }) => {
      const { maxSkips } = policyOf(planner, game)
      // The count matters only between a wait's two deadlines.
      const players = waits.filter(({ actor, forfeitAt }) => actor !== zeroAddress && forfeitAt >= time.head)
      const skips =
        players.length > 0
          ? await skipsIn(
              lobby,
              players.map(({ actor }) => actor),
            )
          : undefined
      return moveDuty(lobby, time, (now) => actionsForWaits({ waits, skips, maxSkips }, now))
    })
    return (await Promise.all(plans)).flat()
  }
}
