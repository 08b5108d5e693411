import DataLoader from 'dataloader'
import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Context } from '../createContext.js'
import { perRequest } from '../perRequest.js'
import type { Viewer } from '../viewer/sources.js'
import { unpaidClaims } from './playerLists.js'
import type { Collectable } from './sources.js'

/** Refunds and payouts go by the viewer's lobby and not by its row of today, so they are right for one of the past. */
async function loadCollectables(db: Db, viewers: readonly Viewer[]): Promise<Collectable[][]> {
  const lobbies = viewers.map(({ lobby }) => lobby)
  const { rows } = await sql<Collectable & { place: bigint }>`
    select place, owed.* from unnest(
      ${viewers.map(({ address }) => address)}::text[], ${lobbies.map(({ id }) => id)}::int8[],
      ${lobbies.map(({ position }) => position)}::int8[], ${lobbies.map(({ mode }) => mode)}::text[]
    ) with ordinality viewer (address, id, position, mode, place), lateral (
      select 'REFUND' as kind, total_stake as amount, '0x' as claim_id, (
        select max(block_number) from events where lobby_id = viewer.id and name = 'LobbyCancelled'
      ) as end_block
      from participants
      where viewer.mode = 'NONE' and lobby_id = viewer.id and address = viewer.address::citext and total_stake > 0
        and not (refunded and position <= viewer.position)
      union all
      select 'PAYOUT', null, '0x', block_number
      from settlements where lobby_id = viewer.id and winner = viewer.address::citext
      union all
      select kind, amount, claim_id, end_block
      from (${unpaidClaims(sql`viewer.address::citext`)}) as claim where lobby_id = viewer.id
      offset 0
    ) as owed
    order by place, claim_id desc`.execute(db)

  const lists = viewers.map((): Collectable[] => [])
  for (const { place, kind, amount, claimId, endBlock } of rows) {
    const { lobby, address } = viewers[Number(place) - 1] as Viewer
    lists[Number(place) - 1]?.push({
      kind,
      lobbyId: lobby.id,
      lobby,
      recipient: address,
      token: lobby.token,
      amount: kind === 'PAYOUT' ? lobby.held : amount,
      claimId,
      // A reorg may have cut the cancel from the log, and not yet from the lobby.
      endBlock: endBlock ?? lobby.blockNumber,
    })
  }
  return lists
}

const loader = perRequest(
  ({ db }) => new DataLoader((viewers: readonly Viewer[]) => loadCollectables(db, viewers), { cache: false }),
)

/** What an account can collect from one lobby. `null` if only the game could tell, and it has not. */
export async function viewerCollectables(viewer: Viewer, context: Context): Promise<Collectable[] | null> {
  const { lobby } = viewer
  if (lobby.held === 0n || (lobby.phase !== 'CANCELLED' && lobby.mode === 'NONE')) return []
  if (lobby.mode === 'CLAIMABLE') {
    if ('historical' in lobby && lobby.historical) return null
    const observation = await context.loaders.observation.load(lobby.id)
    if (!observation || observation.pending || observation.problem !== null) return null
  }
  return loader(context).load(viewer)
}
