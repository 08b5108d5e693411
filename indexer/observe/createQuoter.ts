import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { ClaimQuoteRow } from '../../db/tables.js'
import { type LobbyHeader, padAddress } from '../../engine/index.js'
import { type Asker, askQuotes } from './askQuotes.js'
import type { Answer } from './askWaits.js'

export type Quoter = {
  /** Asks about a resolved lobby's next few claims. `undefined` until it has come to the last. */
  quote(asker: Asker, lobby: LobbyHeader): Promise<Answer | undefined>
  /** Drops what is left of lobbies that a reorg or a last claim took away half way. */
  forget(): void
}

export const CLAIMS_PER_TURN = 64

/** By convention a claim id is its claimant's address, so each recipient's and participant's is tried. */
async function claimIdsOf(db: Db, { id, step }: LobbyHeader): Promise<Hex[]> {
  const { rows } = await sql<{ address: Address }>`
    select unnest(recipients) as address from steps where lobby_id = ${id} and step = ${step}
    union all select address::text from participants where lobby_id = ${id}`.execute(db)
  return [...new Set(rows.map(({ address }) => padAddress(address)))]
}

/**
 * A crowded lobby takes a call for each participant. Asked in turns, it keeps no other lobby's deadlines waiting, and
 * neither a failed call nor a block whose state the node has since dropped costs the answers so far.
 */
export function createQuoter(db: Db): Quoter {
  const unfinished = new Map<Hex, { unasked: Hex[]; quotes: ClaimQuoteRow[] }>()
  return {
    async quote(asker, lobby) {
      const progress = unfinished.get(lobby.stateDigest) ?? { unasked: await claimIdsOf(db, lobby), quotes: [] }
      const { unasked, quotes } = progress
      quotes.push(...(await askQuotes(asker, lobby, unasked.slice(0, CLAIMS_PER_TURN))))
      unasked.splice(0, CLAIMS_PER_TURN)
      if (unasked.length > 0) {
        unfinished.set(lobby.stateDigest, progress)
        return undefined
      }
      unfinished.delete(lobby.stateDigest)
      const problem = quotes.length > 0 ? null : 'The game quotes no claim for any recipient or participant.'
      return { waits: [], quotes, problem }
    },
    forget: () => unfinished.clear(),
  }
}
