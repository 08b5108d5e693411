import { sql } from 'kysely'
import pLimit from 'p-limit'
import { type Address, type Hex, isHex } from 'viem'
import { type View, viewAt } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { ownHub, tryReading } from '../../chain/hubAccess.js'
import { putOnAgenda } from '../../db/agenda.js'
import { bulkInsert, runStatements } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'
import type { ClaimQuoteRow, WaitRow } from '../../db/tables.js'
import type { HubAdapter, LobbyHeader } from '../../engine/index.js'
import { type Answer, askWaits, nothingToWaitFor } from './askWaits.js'
import type { Quoter } from './createQuoter.js'

export type LobbyObserver = { db: Db; lease: Lease; rpc: Rpc; hub: Address; adapter?: HubAdapter | undefined }

type Answered = { lobby: LobbyHeader; answer: Answer }

const LOBBIES_PER_STEP = 64
const LOBBIES_AT_ONCE = 8

const insertWaits = bulkInsert<WaitRow>('waits', {
  lobbyId: 'int8',
  index: 'int4',
  kind: 'text',
  actor: 'text',
  subject: 'text',
  dueAt: 'numeric',
  forfeitAt: 'numeric',
})

const insertQuotes = bulkInsert<ClaimQuoteRow>('claim_quotes', {
  lobbyId: 'int8',
  claimId: 'text',
  recipient: 'text',
  amount: 'numeric',
})

/** An answer is stored only if its lobby is still in the state that it is about. */
function store({ db, lease }: LobbyObserver, answered: readonly Answered[]): Promise<void> {
  const ids = answered.map(({ lobby }) => lobby.id)
  const digests = answered.map(({ lobby }) => lobby.stateDigest)
  const problems = answered.map(({ answer }) => answer.problem)
  const states = answered.map(({ answer }) => answer.calledState ?? null)
  return fenced(db, lease, async (tx) => {
    // A row that the projection has locked is about to change, and waiting for it could deadlock.
    const { rows } = await sql<{ lobbyId: bigint }>`
      with free as (select lobby_id from observations where lobby_id = any(${ids}::bigint[]) for update skip locked),
      answers as (
        select * from unnest(${ids}::bigint[], ${digests}::text[], ${problems}::text[], ${states}::text[])
          as answer (id, digest, problem, state)
      )
      update observations set pending = false, problem = answers.problem, called_state = answers.state from answers
      where lobby_id = answers.id and state_digest = answers.digest and lobby_id in (select lobby_id from free)
      returning lobby_id`.execute(tx)
    const stored = rows.map(({ lobbyId }) => lobbyId)
    const answers = answered.filter(({ lobby }) => stored.includes(lobby.id)).map(({ answer }) => answer)
    await sql`
      with dropped as (delete from waits where lobby_id = any(${stored}::bigint[]))
      delete from claim_quotes where lobby_id = any(${stored}::bigint[])`.execute(tx)
    await runStatements(tx, [
      insertWaits(answers.flatMap(({ waits }) => waits)),
      insertQuotes(answers.flatMap(({ quotes }) => quotes)),
      putOnAgenda(stored),
    ])
    await notify(tx, 'observation')
  })
}

/**
 * Asks the games about the next pending lobbies after `afterId`, and returns the last id that it came to, if any.
 * A lobby for which the provider fails stays pending, and holds up no other. `hasMore`: one needs another turn.
 */
export async function observeLobbies(
  observer: LobbyObserver,
  quoter: Quoter,
  afterId: bigint,
): Promise<{ lastId: bigint | undefined; hasMore: boolean; failure: unknown }> {
  const { db, rpc, hub, adapter } = observer
  const lobbies = await db
    .selectFrom('observations')
    .innerJoin('lobbies', 'lobbies.id', 'observations.lobbyId')
    .innerJoin('games', 'games.address', 'lobbies.game')
    .selectAll('lobbies')
    .select('games.hasLiveness')
    // Read in the same statement, with no rewind pending, the head is sure to contain the lobby's state.
    .select(sql<Hex>`(select head_hash from chain)`.as('headHash'))
    .where('observations.pending', '=', sql.lit(true))
    .where('observations.lobbyId', '>', afterId)
    .where(sql<boolean>`(select rewind_to is null from cursors where name = 'projection')`)
    .orderBy('observations.lobbyId')
    .limit(LOBBIES_PER_STEP)
    .execute()

  async function askGame(view: View, lobby: (typeof lobbies)[number]): Promise<Answer | undefined> {
    if (lobby.phase === 'RESOLVED') return quoter.quote({ view, hub, access: adapter ?? ownHub }, lobby)
    return lobby.hasLiveness ? askWaits(view, lobby) : nothingToWaitFor
  }

  /** A state that is called for may be ahead of the read models. The event that changed it then asks again. */
  async function ask(view: View, lobby: (typeof lobbies)[number]): Promise<Answer | undefined> {
    if (!adapter?.lacks?.includes('gameState')) return askGame(view, lobby)
    const read = await tryReading(view, hub, async (call) => (await adapter.readLobby(call, lobby.id)).gameState)
    if (!read.ok) return { ...nothingToWaitFor, problem: `The hub's adapter cannot read it: ${read.reason}` }
    const gameState = read.value
    if (!isHex(gameState)) return { ...nothingToWaitFor, problem: "The hub's adapter reads no gameState." }
    const answer = await askGame(view, { ...lobby, gameState })
    return answer && { ...answer, calledState: gameState.toLowerCase() as Hex }
  }

  let failure: unknown
  let hasMore = false
  const answered: Answered[] = []
  await pLimit(LOBBIES_AT_ONCE).map(lobbies, async (lobby) => {
    const view = viewAt(rpc, lobby.headHash)
    try {
      const answer = await ask(view, lobby)
      if (answer) answered.push({ lobby, answer })
      else hasMore = true
    } catch (error) {
      failure = error
    }
  })
  if (answered.length > 0) await store(observer, answered)
  return { lastId: lobbies.length === LOBBIES_PER_STEP ? lobbies.at(-1)?.id : undefined, hasMore, failure }
}
