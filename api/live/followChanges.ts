import { setTimeout as sleep } from 'node:timers/promises'
import type { Alarm, Listener } from '../../db/notifications.js'
import { runLoop } from '../../db/runLoop.js'
import type { Service } from '../createService.js'
import type { Feed } from './createFeed.js'
import { type Bookmark, readNews } from './readNews.js'

export type FollowOptions = {
  service: Service
  listener: Listener | undefined
  feeds: ReadonlyMap<string, Feed>
  pollMs: number
  signal: AbortSignal
}

/** Between looks, so that a sync's many commits are heard as a few. */
const REST_MS = 10

/** Tells the feeds of each change, until `signal` aborts. It settles when the first look has been made. */
export function followChanges({ service, listener, feeds, pollMs, signal }: FollowOptions): Promise<void> {
  const { db, log } = service
  const rest: Alarm = (ms) => sleep(ms, undefined, { signal }).catch(() => {})
  const alarm = listener?.alarm(['change', 'head', 'log', 'projection'], signal) ?? rest
  let last: Bookmark | undefined

  return new Promise((begun) => {
    async function step(): Promise<boolean> {
      const known = new Set(feeds.values())
      const since = last
      // After a failure it may be another server that answers, whose transactions have other numbers.
      last = undefined
      const watches = [...known].map(({ watch }) => watch)
      const { bookmark, news } = await readNews(db, since, watches)
      last = bookmark
      // The news has no facts for a feed that came meanwhile.
      const isQuiet =
        news?.lobbies.size === 0 && news.tournaments.size === 0 && since?.finalizedBlock === bookmark.finalizedBlock
      for (const feed of feeds.values()) feed.hear(known.has(feed) || isQuiet ? news : undefined, bookmark)
      begun()
      await rest(REST_MS)
      return false
    }
    const name = 'Following changes for subscriptions'
    runLoop({ name, step, alarm, pollMs, signal, log })
      .catch((error) => log.error({ err: error }, `${name} has stopped`))
      .finally(begun)
  })
}
