import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import { viewAt } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'
import { askGame, askToken } from './askContracts.js'

type Unobserved = { kind: 'GAME' | 'TOKEN'; address: Address; position: bigint; data: Hex; headHash: Hex }

const LISTINGS_PER_STEP = 16

/** Asks newly listed games and tokens what they are. One for which the provider fails holds up no other. */
export async function observeListings(db: Db, lease: Lease, rpc: Rpc): Promise<{ hasMore: boolean; failure: unknown }> {
  const { rows } = await sql<Unobserved>`
    select kind, address, position, data, (select head_hash from chain)
    from (select kind, address, min(position) as position from listings where allowed group by kind, address) listed
    join events using (position)
    where (select rewind_to is null from cursors where name = 'projection') and case kind
      when 'GAME' then not exists (select from games where games.address = listed.address)
      else not exists (select from tokens where tokens.address = listed.address) end
    limit ${LISTINGS_PER_STEP}`.execute(db)

  const results = await Promise.allSettled(
    rows.map(async ({ kind, address, position, data, headHash }) => {
      const view = viewAt(rpc, headHash)
      const table = kind === 'GAME' ? 'games' : 'tokens'
      const answer = await (kind === 'GAME' ? askGame(view, address) : askToken(view, address))
      await fenced(db, lease, async (tx) => {
        // The lock makes a cut wait for this row and then delete it; after a cut, the event is gone or another.
        const listing = tx.selectFrom('events').select('data').where('position', '=', position).forKeyShare()
        if ((await listing.executeTakeFirst())?.data !== data) return
        await tx
          .insertInto(table)
          .values({ address, position, ...answer })
          .execute()
        await notify(tx, 'observation')
      })
    }),
  )
  return {
    hasMore: results.some(({ status }) => status === 'fulfilled'),
    failure: results.find((result) => result.status === 'rejected')?.reason,
  }
}
