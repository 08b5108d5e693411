import { sql } from 'kysely'
import type { AgentTableRow } from '../../db/agentTables.js'
import { pushflip } from '../../engine/index.js'
import type { AgentParts, Table } from './agent.js'
import { decodeTable } from './createTableReader.js'

export type Found = Pick<AgentTableRow, 'reason'> & { table: Table; status: AgentTableRow['status'] | null }

export const MAX_FOUND = 1000

/**
 * The live tables in the read models that an agent is in, or might join, with what it last made of each; the oldest
 * first. They only say where to look: the node has the last word.
 */
export async function findTables({ db, agent: { address, role } }: AgentParts): Promise<Found[]> {
  const { rulesId, rulesVersion } = pushflip.descriptor
  const isIn = sql<boolean>`exists (select from participants where lobby_id = lobbies.id and participants.address = ${address})`
  // The dealer is the config's first word.
  const isNamed = role === 'DEALER' ? sql`substr(config, 27, 40) = ${address.slice(2)}` : sql`true`
  const rows = await db
    .selectFrom('lobbies')
    .innerJoin('games', 'games.address', 'lobbies.game')
    .leftJoin('agentTables as own', (join) =>
      join.onRef('own.lobbyId', '=', 'lobbies.id').on('own.address', '=', address),
    )
    .selectAll('lobbies')
    .select(['own.status', 'own.reason'])
    .where('rulesId', '=', rulesId)
    .where('rulesVersion', '=', rulesVersion)
    .where('phase', 'in', ['WAITING_FOR_PLAYERS', 'WAITING_RANDOMNESS', 'WAITING_PLAYER_ACTION'])
    .where(sql<boolean>`${isNamed} and (${isIn} or phase = 'WAITING_FOR_PLAYERS' and participant_count > 0)`)
    .orderBy(isIn, 'desc')
    .orderBy('lobbies.id', 'desc')
    .limit(MAX_FOUND)
    .execute()
  return rows
    .sort((one, other) => Number(one.id - other.id))
    .flatMap(({ status, reason, ...lobby }) => {
      const table = decodeTable(lobby, lobby.game)
      return table ? [{ table, status, reason }] : []
    })
}
