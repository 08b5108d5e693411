import { GraphQLError } from 'graphql'
import pLimit from 'p-limit'
import type { Listener } from '../../db/notifications.js'
import type { Service } from '../createService.js'
import type { Guard } from '../limits/createGuard.js'
import type { Operation } from '../operations/createPrepare.js'
import { createFeed, type Feed } from './createFeed.js'
import { followChanges } from './followChanges.js'
import type { LiveLimits } from './liveLimits.js'
import type { Message } from './readFrame.js'
import { readWatch, type Watch } from './readWatch.js'
import { decodeResume } from './resume.js'
import { type SubscriptionCount, subscriptionCounts } from './subscriptionCounts.js'

export type Request = {
  query: string
  operation: Operation
  lastEventId?: string | undefined
  transport: SubscriptionCount['transport']
  /** Takes a place among the client's and the server's subscriptions. */
  admit(): ReturnType<Guard['subscribe']>
}

/** A transport's end of one subscription. */
export type Sink = {
  /** Never rejects. */
  send(message: Message): Promise<void>
  /** The subscription is over, and has been released. */
  end(error?: GraphQLError): void
}

/** Gives the function that unsubscribes, or a refusal. */
export type Subscribe = (request: Request, sink: Sink) => (() => void) | GraphQLError

/** Of the pool's connections. */
const READS_AT_ONCE = { quick: 2, slow: 1 }

function notIndexed({ hash }: Watch, ms: number): GraphQLError {
  const causes = 'It may be pending, have reverted, or have made the hub log nothing. Ask the chain for its receipt.'
  const extensions = { code: 'TRANSACTION_NOT_INDEXED' }
  return new GraphQLError(`Transaction ${hash} was not indexed within ${ms / 1000} s. ${causes}`, { extensions })
}

/** With no subscriber, it holds no timer and reads nothing. */
export function createSubscribe(service: Service, listener: Listener | undefined, limits: LiveLimits): Subscribe {
  const feeds = new Map<string, Feed>()
  const turns = { quick: pLimit(READS_AT_ONCE.quick), slow: pLimit(READS_AT_ONCE.slow) }
  let follower: { stop: AbortController; following: Promise<void> } | undefined

  function feedOf(watch: Watch, operation: Operation): Feed {
    const known = feeds.get(watch.key)
    if (known) return known
    if (!follower) {
      const stop = new AbortController()
      const { pollMs } = limits
      follower = { stop, following: followChanges({ service, listener, feeds, pollMs, signal: stop.signal }) }
    }
    const { stop, following } = follower
    function onEmpty(): void {
      feeds.delete(watch.key)
      if (feeds.size > 0) return
      stop.abort()
      follower = undefined
    }
    const feed = createFeed({ service, operation, watch, limits, following, turns, onEmpty })
    feeds.set(watch.key, feed)
    return feed
  }

  function start({ query, operation, lastEventId, transport, admit }: Request, sink: Sink): ReturnType<Subscribe> {
    const watch = readWatch(service.schema, operation, query)
    // An EventSource reconnects to the URL that it began with, so its header is the newer of the two.
    const since = decodeResume(lastEventId || watch.resume, watch.subject)
    const release = admit()
    if (release instanceof GraphQLError) return release
    const leave = feedOf(watch, operation).join({ since, send: sink.send, onEnd: end })
    const { transactionMs } = limits
    const timer = watch.hash && setTimeout(() => end(notIndexed(watch, transactionMs)), transactionMs)
    let isOpen = true
    subscriptionCounts.publish({ transport, change: 1 })
    const unsubscribe = (): void => {
      if (!isOpen) return
      isOpen = false
      subscriptionCounts.publish({ transport, change: -1 })
      clearTimeout(timer)
      leave()
      release()
    }
    function end(error?: GraphQLError): void {
      unsubscribe()
      sink.end(error)
    }
    return unsubscribe
  }

  return (request, sink) => {
    try {
      return start(request, sink)
    } catch (error) {
      return service.mask(error)
    }
  }
}
