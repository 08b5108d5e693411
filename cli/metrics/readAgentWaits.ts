import type { Address } from 'viem'
import { isOpenTable } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import { pushflipWaits } from '../../engine/games/pushflip/pushflipDeadlines.js'
import { decodeTable } from '../../workers/agent/createTableReader.js'

/**
 * For each dealer or House that a table waits for, the largest share of its time that has gone: past 1, anyone may
 * forfeit the dealer or skip the House. It is of the read models, as an agent that has stalled reports nothing.
 */
export async function readAgentWaits(db: Db): Promise<Map<Address, number>> {
  const rows = await db
    .selectFrom('agentTables')
    .innerJoin('lobbies', (join) =>
      join.onRef('lobbies.id', '=', 'agentTables.lobbyId').onRef('lobbies.game', '=', 'agentTables.game'),
    )
    .selectAll('lobbies')
    .select((query) => ['agentTables.address as agent', query.selectFrom('chain').select('headTimestamp').as('now')])
    .where(isOpenTable)
    .execute()

  const shares = new Map<Address, number>()
  for (const { agent, now, ...lobby } of rows) {
    const table = decodeTable(lobby, lobby.game)
    const wait = table && pushflipWaits({ ...table, phase: lobby.phase }).find(({ actor }) => actor === agent)
    if (!wait || now === null) continue
    const { since } = table.state
    const share = Number(now - since) / Number((wait.dueAt || wait.forfeitAt) - since)
    shares.set(agent, Math.max(share, shares.get(agent) ?? 0))
  }
  return shares
}
