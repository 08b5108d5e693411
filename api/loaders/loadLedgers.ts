import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { type ContributionRecord, createLedger, type Ledger, type LobbyHeader } from '../../engine/index.js'

/** Each lobby's ledger as of its row. It is `undefined` if the stored entries do not add up to that row. */
export async function loadLedgers(db: Db, lobbies: readonly LobbyHeader[]): Promise<(Ledger | undefined)[]> {
  const column = <Key extends keyof LobbyHeader>(key: Key): LobbyHeader[Key][] => lobbies.map((lobby) => lobby[key])
  const { rows } = await sql<ContributionRecord & { place: bigint }>`
    select place, contribution_id, participant, amount, position_id, cumulative_pot, contributed_at
    from unnest(${column('id')}::int8[], ${column('position')}::int8[]) with ordinality seen (id, position, place)
    join contributions on lobby_id = seen.id and contributions.position <= seen.position
    order by place, contribution_id`.execute(db)

  const records = lobbies.map((): ContributionRecord[] => [])
  for (const { place, ...record } of rows) records[Number(place) - 1]?.push(record)
  return lobbies.map(({ contributionCount, pot }, index) => {
    const entries = records[index] ?? []
    const isWhole = entries.length === contributionCount && (entries.at(-1)?.cumulativePot ?? 0n) === pot
    return isWhole ? createLedger(entries) : undefined
  })
}
