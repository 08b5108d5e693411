import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Listing } from '../../engine/index.js'
import type { List } from '../paging/list.js'

/** A game or token. What else is known of it is loaded only if a field asks. */
export type Listed = { address: Address }

/** Every game, or every token, by its first listing: a later one must not move it between pages. */
export function listListed(kind: Listing['kind']): List<Listed & { position?: bigint }> {
  return {
    name: kind === 'GAME' ? 'games' : 'tokens',
    rows: sql`select address, min(position) as position from listings where kind = ${kind} group by address`,
    key: [{ column: 'position', type: 'int8' }],
  }
}
