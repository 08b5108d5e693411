import { sql } from 'kysely'
import { LRUCache } from 'lru-cache'
import { type Address, zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import type { Db } from '../../db/connect.js'
import type { LobbyHeader, Wait } from '../../engine/index.js'
import type { Duty, KeeperPolicy } from '../duty.js'
import { actionsForWaits } from './actionsForWaits.js'
import { countSkips } from './countSkips.js'
import { type ChainTime, moveDuty } from './moveDuty.js'

export type WaitPlanner = { db: Db; view: View; policy: KeeperPolicy }

const REMEMBERED_STATES = 10_000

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
export function planWaits({ db, view, policy }: WaitPlanner): (time: ChainTime) => Promise<Duty[]> {
  const counted = new LRUCache<string, Map<Address, number>>({ max: REMEMBERED_STATES })

  async function skipsIn(lobby: LobbyHeader, waits: readonly Wait[]): Promise<Map<Address, number>> {
    const players = waits.filter(({ dueAt, forfeitAt }) => dueAt && forfeitAt).map(({ actor }) => actor)
    if (players.length === 0) return new Map()
    const key = [lobby.stateDigest, ...players].join()
    const skips = counted.get(key) ?? (await countSkips({ db, view }, lobby, players))
    counted.set(key, skips)
    return skips
  }

  return async (time) => {
    const duties: Duty[] = []
    for (const { lobby, waits } of await loadOverdue(db, time.next)) {
      const state = { waits, skips: await skipsIn(lobby, waits), maxSkips: policy.maxSkips }
      duties.push(...moveDuty(lobby, time, (now) => actionsForWaits(state, now)))
    }
    return duties
  }
}
