import { sql } from 'kysely'
import { zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import type { Db } from '../../db/connect.js'
import type { LobbyHeader, Wait } from '../../engine/index.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { Duty, KeeperPolicy } from '../duty.js'
import { actionsForWaits } from './actionsForWaits.js'
import { countSkips } from './countSkips.js'
import { createSkipCounter } from './createSkipCounter.js'
import { type ChainTime, moveDuty } from './moveDuty.js'

export type WaitPlanner = { db: Db; view: View; policy: KeeperPolicy; warnOnce: WarnOnce }

async function loadOverdue(db: Db, now: bigint): Promise<{ lobby: LobbyHeader; waits: Wait[] }[]> {
  const rows = await db
    .selectFrom('waits')
    .innerJoin('observations', 'observations.lobbyId', 'waits.lobbyId')
    .innerJoin('lobbies', 'lobbies.id', 'waits.lobbyId')
    .selectAll('lobbies')
    .select(['kind', 'actor', 'subject', 'dueAt', 'forfeitAt'])
    .where(sql<boolean>`least(due_at, forfeit_at) < ${now} and not pending`)
    .orderBy('waits.index')
    .execute()
  const overdue = new Map<bigint, { lobby: LobbyHeader; waits: Wait[] }>()
  for (const { kind, actor, subject, dueAt, forfeitAt, ...lobby } of rows) {
    const found = overdue.get(lobby.id) ?? { lobby, waits: [] }
    found.waits.push({ kind, actor: actor ?? zeroAddress, subject, dueAt: dueAt ?? 0n, forfeitAt: forfeitAt ?? 0n })
    overdue.set(lobby.id, found)
  }
  return [...overdue.values()]
}

/** Returns what plans skips, forfeits and advances. */
export function planWaits({ db, view, policy, warnOnce }: WaitPlanner): (time: ChainTime) => Promise<Duty[]> {
  const skipsIn = createSkipCounter((lobby, players) => countSkips({ db, view }, lobby, players), warnOnce)

  return async (time) => {
    const plans = (await loadOverdue(db, time.next)).map(async ({ lobby, waits }) => {
      // The count matters only between a wait's two deadlines.
      const players = waits.filter(({ actor, forfeitAt }) => actor !== zeroAddress && forfeitAt >= time.head)
      const skips =
        players.length > 0
          ? await skipsIn(
              lobby,
              players.map(({ actor }) => actor),
            )
          : undefined
      return moveDuty(lobby, time, (now) => actionsForWaits({ waits, skips, maxSkips: policy.maxSkips }, now))
    })
    return (await Promise.all(plans)).flat()
  }
}
