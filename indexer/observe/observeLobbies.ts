import { sql } from 'kysely'
import pLimit from 'p-limit'
import type { Address, Hex } from 'viem'
import { viewAt } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { bulkInsert, runStatements } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'
import type { ClaimQuoteRow, WaitRow } from '../../db/tables.js'
import type { LobbyHeader } from '../../engine/index.js'
import { type Answer, askQuotes, askWaits, nothingToWaitFor } from './askLobby.js'

export type LobbyObserver = { db: Db; lease: Lease; rpc: Rpc; hub: Address }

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

async function claimants(db: Db, { id, step }: LobbyHeader): Promise<Address[]> {
  const { rows } = await sql<{ address: Address }>`
    select unnest(recipients) as address from steps where lobby_id = ${id} and step = ${step}
    union all select address::text from participants where lobby_id = ${id}`.execute(db)
  return rows.map(({ address }) => address)
}

/** An answer is stored only if its lobby is still in the state that it is about. */
function store({ db, lease }: LobbyObserver, answered: readonly Answered[]): Promise<void> {
  const ids = answered.map(({ lobby }) => lobby.id)
  const digests = answered.map(({ lobby }) => lobby.stateDigest)
  const problems = answered.map(({ answer }) => answer.problem)
  return fenced(db, lease, async (tx) => {
    // A row that the projection has locked is about to change, and waiting for it could deadlock.
    const { rows } = await sql<{ lobbyId: bigint }>`
      with free as (select lobby_id from observations where lobby_id = any(${ids}::bigint[]) for update skip locked),
      answers as (
        select * from unnest(${ids}::bigint[], ${digests}::text[], ${problems}::text[]) as answer (id, digest, problem)
      )
      update observations set pending = false, problem = answers.problem from answers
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
    ])
    await notify(tx, 'observation')
  })
}

/**
 * Asks the games about the next pending lobbies after `afterId`, and returns the last id that it came to, if any.
 * A lobby for which the provider fails stays pending, and holds up no other.
 */
export async function observeLobbies(
  observer: LobbyObserver,
  afterId: bigint,
): Promise<{ lastId: bigint | undefined; failure: unknown }> {
  const { db, rpc, hub } = observer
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

  let failure: unknown
  const answered: Answered[] = []
  await pLimit(LOBBIES_AT_ONCE).map(lobbies, async (lobby) => {
    const view = viewAt(rpc, lobby.headHash)
    try {
      const answer = await (lobby.phase === 'RESOLVED'
        ? askQuotes(view, hub, lobby.id, await claimants(db, lobby))
        : lobby.hasLiveness && askWaits(view, lobby))
      answered.push({ lobby, answer: answer || nothingToWaitFor })
    } catch (error) {
      failure = error
    }
  })
  if (answered.length > 0) await store(observer, answered)
  return { lastId: lobbies.length === LOBBIES_PER_STEP ? lobbies.at(-1)?.id : undefined, failure }
}
