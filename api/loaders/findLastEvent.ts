import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'

type Place = { position: bigint; timestamp: bigint }

/** The hub's last event in or before a block. Positions are dense, so it bisects them, and blocks need no index. */
export async function findLastEvent(db: Db, block: bigint): Promise<Place | undefined> {
  const { rows } = await sql<Place>`
    with recursive span (low, high) as (
      select 0::int8, coalesce(max(position), 0) from events
      union all
      select case when is_early then middle else low end, case when is_early then high else middle - 1 end
      from span, lateral (
        select position as middle, block_number <= ${block} as is_early from events
        where position = (low + high + 1) / 2 limit 1
      ) probe
      where low < high
    )
    select position, timestamp from events where position = (select max(low) from span)`.execute(db)
  return rows[0]
}
