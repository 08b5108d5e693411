import { createQuoter } from './createQuoter.js'
import { observeListings } from './observeListings.js'
import { type LobbyObserver, observeLobbies } from './observeLobbies.js'

/** One walk through the pending lobbies, in order of id. */
type Pass = { afterId: bigint; hasMore: boolean; failure: unknown }

/** With more than this left to index, a lobby's state is history, and not worth a call. */
const MAX_BACKLOG_EVENTS = 1000n
const MAX_BACKLOG_BLOCKS = 100n

/** Returns the step of the indexer's third stage, which writes down what only a call can tell. */
export function createObserver(observer: LobbyObserver): () => Promise<boolean> {
  const { db, lease, rpc } = observer
  const quoter = createQuoter(db)
  const newPass = (): Pass => ({ afterId: -1n, hasMore: false, failure: undefined })
  let pass = newPass()

  return async () => {
    const { headBlock, ingestedBlock, logLength, position } = await db
      .selectFrom(['chain', 'cursors'])
      .select(['headBlock', 'ingestedBlock', 'logLength', 'position'])
      .where('name', '=', 'projection')
      .executeTakeFirstOrThrow()
    if (headBlock === null || ingestedBlock === null) return false
    const listings = await observeListings(db, lease, rpc)
    if (listings.hasMore) return true
    if (logLength - position > MAX_BACKLOG_EVENTS || headBlock - ingestedBlock > MAX_BACKLOG_BLOCKS) {
      if (listings.failure) throw listings.failure
      return false
    }

    const lobbies = await observeLobbies(observer, quoter, pass.afterId)
    const hasMore = pass.hasMore || lobbies.hasMore
    const failure = pass.failure ?? listings.failure ?? lobbies.failure
    if (lobbies.lastId !== undefined) {
      pass = { afterId: lobbies.lastId, hasMore, failure }
      return true
    }
    pass = newPass()
    if (hasMore) return true
    // A failure waits for the end of the pass, so that its backoff delays no other lobby.
    if (failure) throw failure
    quoter.forget()
    return false
  }
}
