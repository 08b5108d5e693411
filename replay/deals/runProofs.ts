import { sql } from 'kysely'
import type { Logger } from 'pino'
import type { Address, Hex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import type { Db } from '../../db/connect.js'
import type { DeckKeyRow } from '../../db/dealTables.js'
import type { Lease } from '../../db/leases.js'
import type { Listener } from '../../db/notifications.js'
import { runLoop } from '../../db/runLoop.js'
import type { Divergence } from '../../engine/index.js'
import { describeError, printable } from '../../engine/printable.js'
import { askDeckKey } from './askDeckKey.js'
import { createProofChecker, type ProvedDeal } from './createProofChecker.js'
import { type ProofVerdict, storeVerdict } from './storeVerdict.js'

export type Proofs = {
  db: Db
  lease: Lease
  listener: Listener
  rpc?: Rpc | undefined
  log: Logger
  onFound(divergence: Divergence): void
}

/** `listedIn` is the hash of the block that listed its game. A reorg may put other code at the same address. */
type DueDeal = ProvedDeal & { listedIn: Hex | null }

/** A game whose try failed sits out this long, and twice as long after each further failure. */
const FIRST_REST_MS = 500
const LONGEST_REST_MS = 60_000

/** The newest comes first, so that a live table does not wait for history. Those that have failed come last. */
async function nextDue(db: Db, resting: readonly Address[]): Promise<DueDeal | undefined> {
  const { rows } = await sql<DueDeal>`
    select *, (select block_hash from games join events using (position) where address = deals.game) as listed_in
    from deals
    where proof is not null and is_valid is null and game <> all(${resting}::citext[])
      and (select rewind_to is null from cursors where name = 'replay')
    order by tried_at nulls first, deck_position desc limit 1`.execute(db)
  return rows[0]
}

/** Checks the proof of each deal, one at a time, until `signal` aborts. */
export function runProofs({ db, lease, listener, rpc, log, onFound }: Proofs, signal: AbortSignal): Promise<void> {
  const checker = createProofChecker()
  const keys = new Map<string, DeckKeyRow>()
  const rests = new Map<Address, { ms: number; until: number }>()

  async function keyOf({ game, listedIn }: DueDeal): Promise<DeckKeyRow> {
    const known = keys.get(`${game} ${listedIn}`)
    if (known) return known
    if (!rpc?.endpointCount) throw new Error('The replay role has no RPC_URL to ask the game for its key')
    const key = await askDeckKey(rpc, game, signal)
    keys.set(`${game} ${listedIn}`, key)
    if (key.isDevelopment) log.info(`Game ${game} uses the development key, whose maker could forge a deck’s proof`)
    return key
  }

  async function judge(deal: DueDeal): Promise<ProofVerdict> {
    const key = await keyOf(deal)
    return { deal, key, isValid: await checker.check(deal, key) }
  }

  async function putOff({ game, lobbyId, number, statement }: DueDeal, error: unknown): Promise<undefined> {
    signal.throwIfAborted()
    const [problem, last] = [printable(describeError(error), 400), rests.get(game)]
    const ms = last ? Math.min(2 * last.ms, LONGEST_REST_MS) : FIRST_REST_MS
    rests.set(game, { ms, until: performance.now() + ms })
    if (!last) log.warn({ lobbyId: String(lobbyId) }, `Lobby ${lobbyId}: deal ${number} is unchecked: ${problem}`)
    await sql`
      update deals set tried_at = now(), problem = ${problem}
      where lobby_id = ${lobbyId} and statement = ${statement}`.execute(db)
  }

  async function step(): Promise<boolean> {
    const resting = [...rests].flatMap(([game, { until }]) => (until > performance.now() ? game : []))
    const deal = await nextDue(db, resting)
    if (!deal) return false
    const verdict = await judge(deal).catch((error) => putOff(deal, error))
    if (!verdict) return true
    rests.delete(deal.game)
    const divergence = await storeVerdict(db, lease, verdict)
    if (divergence) onFound(divergence)
    return true
  }

  const alarm = listener.alarm(['deck'], signal)
  return runLoop({ name: 'The check of proofs', step, alarm, signal, log }).finally(checker.close)
}
