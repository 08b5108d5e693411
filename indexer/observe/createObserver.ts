import { observeListings } from './observeListings.js'
import { type LobbyObserver, observeLobbies } from './observeLobbies.js'

/** With more than this left to index, a lobby's state is history, and not worth a call. */
const MAX_BACKLOG_EVENTS = 1000n
const MAX_BACKLOG_BLOCKS = 100n

/** Returns the step of the indexer's third stage, which writes down what only a call can tell. */
export function createObserver(observer: LobbyObserver): () => Promise<boolean> {
  const { db, lease, rpc } = observer
  let afterId = 0n
  let passFailure: unknown

  return async () => {
    const { headBlock, ingestedBlock, logLength, position } = await db
      .selectFrom(['chain', 'cursors'])
      .select(['headBlock', 'ingestedBlock', 'logLength', 'position'])
      .where('name', '=', 'projection')
      .executeTakeFirstOrThrow()
    if (headBlock === null || ingestedBlock === null) return false
    if (await observeListings(db, lease, rpc)) return true
    if (logLength - position > MAX_BACKLOG_EVENTS || headBlock - ingestedBlock > MAX_BACKLOG_BLOCKS) return false

    const { lastId, failure } = await observeLobbies(observer, afterId)
    afterId = lastId ?? 0n
    passFailure ??= failure
    if (lastId !== undefined) return true
    // A failure waits for the end of the pass, so that its backoff delays no other lobby.
    const thrown = passFailure
    passFailure = undefined
    if (thrown) throw thrown
    return false
  }
}
