import type { LimitFunction } from 'p-limit'
import { backOff } from '../../db/runLoop.js'
import type { UpdateCause } from '../generated/resolvers.js'
import { concerns, type News, type Shown } from './concerns.js'
import { type Frame, type Message, type Reading, readFrame } from './readFrame.js'
import type { Bookmark } from './readNews.js'
import type { Watch } from './readWatch.js'
import { encodeResume, type Mark } from './resume.js'
import type { Probe } from './watchClock.js'

export type Subscriber = {
  since: Mark | undefined
  /** Settles when the client has taken the message. Nothing more is read for it until then. */
  send(message: Message): Promise<void>
  onEnd(): void
}

/** All the subscribers to one operation. */
export type Feed = {
  watch: Watch
  /** Gives the function that leaves. */
  join(subscriber: Subscriber): () => void
  /** Has it read again if its result may have changed, as it always may with no `news`. */
  hear(news: News | undefined, bookmark: Bookmark): void
}

export type FeedOptions = Reading & {
  /** Settles once changes are being followed. A read before that could miss one. */
  following: Promise<void>
  /** Shared by all feeds, so that they leave connections to queries. Those that were slow wait only for each other. */
  turns: Record<'quick' | 'slow', LimitFunction>
  onEmpty(): void
}

type Kept = { frame: Promise<Frame | undefined>; bytes: number; askedAt: number }

/** What has been read since the last change. */
type Round = { frames: Map<string, Kept>; shown: Shown; probes: Probe[]; hasBegun: boolean }

/** Clients choose their marks, and so could otherwise fill a round. */
const FRAMES_PER_ROUND = 8
const TRIES_BEFORE_ERRORS = 3
const MAX_RETRY_MS = 30_000
const SLOW_READ_MS = 250

const newRound = (): Round => ({
  frames: new Map(),
  shown: { lobbies: new Set(), players: new Set() },
  probes: [],
  hasBegun: false,
})

/**
 * Subscribers pull: each asks for the frame that follows its own mark when it is ready for one, and those who ask the
 * same in one round get the same. So nothing queues for a slow one, and it misses no reorg and no divergence.
 */
export function createFeed(options: FeedOptions): Feed {
  const { service, watch, limits, following, turns, onEmpty } = options
  const waiting = new Set<() => void>()
  const emptied = new AbortController()
  let round = newRound()
  let subscribers = 0
  let reads = 0
  /** One read at a time, so that no subscriber goes back to an older snapshot. */
  let lastRead: Promise<unknown> = following
  let faults = 0
  let pace: keyof typeof turns = 'quick'
  let retryAt = Number.POSITIVE_INFINITY
  let probedAt: string | undefined

  async function readWell(asked: Round, cause: UpdateCause, since: Mark | undefined): Promise<Frame | undefined> {
    for (let tries = 1; !emptied.signal.aborted; tries++) {
      try {
        const frame = await turns[pace](() => {
          asked.hasBegun = true
          if (emptied.signal.aborted) return undefined
          const begunAt = Date.now()
          return readFrame(options, cause, since).finally(() => {
            pace = Date.now() - begunAt > SLOW_READ_MS ? 'slow' : 'quick'
          })
        })
        if (!frame?.isFaulty || tries >= TRIES_BEFORE_ERRORS) return frame
      } catch (error) {
        if (tries === TRIES_BEFORE_ERRORS) service.mask(error)
      }
      await backOff(tries, emptied.signal)
    }
    return undefined
  }

  async function read(asked: Round, cause: UpdateCause, since: Mark | undefined): Promise<Frame | undefined> {
    reads++
    const frame = await readWell(asked, cause, since)
    reads--
    if (!frame) return undefined
    for (const id of frame.shown.lobbies) asked.shown.lobbies.add(id)
    for (const address of frame.shown.players) asked.shown.players.add(address)
    // The frames of a round are about one state, and the first is the first to be outdated.
    if (asked.probes.length === 0) asked.probes = frame.probes
    probedAt = undefined
    faults = frame.isFaulty ? faults + 1 : 0
    if (frame.isFaulty) retryAt = Date.now() + Math.min(500 * 2 ** faults, MAX_RETRY_MS)
    else if (frame.more === 'later') retryAt = 0
    return frame
  }

  function frameAfter(cause: UpdateCause, since: Mark | undefined): Promise<Frame | undefined> {
    const [asked, { frames }] = [round, round]
    const key = `${cause} ${since ? encodeResume(since) : ''}`
    const known = frames.get(key)
    if (known) return Object.assign(known, { askedAt: Date.now() }).frame
    const kept: Kept = { frame: lastRead.then(() => read(asked, cause, since)), bytes: 0, askedAt: Date.now() }
    lastRead = kept.frame.then((frame) => {
      kept.bytes = frame?.message?.json.length ?? 0
    })
    if (frames.size >= FRAMES_PER_ROUND) frames.delete(frames.keys().next().value as string)
    frames.set(key, kept)
    return kept.frame
  }

  /** Or else each idle subscription could hold megabytes. */
  function forgetLargeFrames(): void {
    for (const [key, { bytes, askedAt }] of round.frames) {
      if (bytes > limits.keptBytes && Date.now() - askedAt >= limits.keptMs) round.frames.delete(key)
    }
  }

  function hasClockNews({ headBlock, headTimestamp, chainTime }: Bookmark): boolean {
    if (round.probes.length === 0) return false
    const head = `${headBlock} ${headTimestamp} ${chainTime}`
    if (headBlock === null || headTimestamp === null || head === probedAt) return false
    probedAt = head
    const now = { blockNumber: headBlock, timestamp: headTimestamp, chainTime: chainTime ?? headTimestamp }
    return round.probes.some((probe) => probe(now))
  }

  return {
    watch,
    hear(news, bookmark) {
      // A read that has yet to begin will see the change anyway.
      if (!round.hasBegun) return
      forgetLargeFrames()
      const isDue = !news || Date.now() >= retryAt
      if (!isDue && !concerns(watch, reads > 0 ? undefined : round.shown, news) && !hasClockNews(bookmark)) return
      round = newRound()
      retryAt = Number.POSITIVE_INFINITY
      for (const wake of waiting) wake()
      waiting.clear()
    },

    join({ since, send, onEnd }) {
      let mark = since
      let digest: string | undefined
      let cause: UpdateCause = 'CURRENT'
      let hasLeft = false
      let wake = (): void => {}

      /** Says whether there is more at once. The frame must not outlive it, as a subscriber may then wait for days. */
      async function advance(): Promise<boolean> {
        const frame = await frameAfter(cause, mark)
        if (!frame || hasLeft) return false
        if (frame.message && (frame.isNews || frame.digest !== digest)) await send(frame.message)
        if (frame.isLast && !hasLeft) onEnd()
        mark = frame.mark
        digest = frame.digest ?? digest
        cause = 'CHANGED'
        return frame.more === 'now'
      }

      async function follow(): Promise<void> {
        while (!hasLeft) {
          const asked = round
          if ((await advance()) || asked !== round || hasLeft) continue
          await new Promise<void>((resolve) => {
            wake = resolve
            waiting.add(wake)
          })
        }
      }

      subscribers++
      void follow()
      return () => {
        if (hasLeft) return
        hasLeft = true
        waiting.delete(wake)
        wake()
        if (--subscribers > 0) return
        emptied.abort()
        onEmpty()
      }
    },
  }
}
