import type { Logger } from 'pino'
import { getBlock, type Head, parseHead } from './blocks.js'
import { DEFAULT_TIMEOUT_MS, isSocketUrl, type Rpc } from './createRpc.js'
import { type Endpoint, labelOf } from './endpoint.js'
import { socketEndpoint } from './socketEndpoint.js'

export type Heads = {
  /** The next head that a websocket announces or, once a poll is due, the latest block. It may repeat. */
  next(signal: AbortSignal): Promise<Head>
  close(): void
}

export type HeadsOptions = { rpc: Rpc; urls: readonly string[]; chainId: number; pollMs: number; log: Logger }

/** A subscription that polling has beaten this many times in a row is open and silent. */
const MISSES_BEFORE_RECONNECT = 3
const RECONNECT_MS = 2000

/**
 * Heads by subscription where there is a websocket, with polling always behind it. An announced head is only a hint:
 * whoever uses it reads the chain at its hash, through the vetted endpoints.
 */
export function watchHeads({ rpc, urls, chainId, pollMs, log }: HeadsOptions): Heads {
  const closed = new AbortController()
  let announced: Head | undefined
  let wake: (() => void) | undefined
  let subscribed: Endpoint | undefined
  let last: Head | undefined
  let misses = 0
  let polledAt = Number.NEGATIVE_INFINITY
  let subscribedAt = Number.NEGATIVE_INFINITY

  const sockets = urls.flatMap((url, index) => {
    if (!isSocketUrl(url)) return []
    const socket: Endpoint = socketEndpoint({
      url,
      label: labelOf(url, index, urls.length),
      timeoutMs: DEFAULT_TIMEOUT_MS,
      onNotification(result) {
        misses = 0
        announced = parseHead(result) ?? announced
        wake?.()
      },
      onClose() {
        if (subscribed === socket) subscribed = undefined
      },
    })
    return [socket]
  })

  async function subscribe(socket: Endpoint): Promise<void> {
    const served = Number(await socket.send('eth_chainId', [], closed.signal))
    if (served !== chainId) throw new Error(`${socket.label} serves chain ${served}, not ${chainId}`)
    await socket.send('eth_subscribe', ['newHeads'], closed.signal)
  }

  function keepSubscribed(): void {
    if (misses >= MISSES_BEFORE_RECONNECT) subscribed?.close()
    if (subscribed || performance.now() - subscribedAt < RECONNECT_MS) return
    const socket = sockets.shift()
    if (!socket) return
    sockets.push(socket)
    subscribed = socket
    subscribedAt = performance.now()
    misses = 0
    subscribe(socket).catch((error: Error) => {
      log.debug(`No subscription to heads, so polling: ${error.message}`)
      socket.close()
    })
  }

  /** Until a head is announced or a poll is due. */
  function pause(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer)
        signal.removeEventListener('abort', done)
        wake = undefined
        resolve()
      }
      const timer = setTimeout(done, polledAt + pollMs - performance.now())
      signal.addEventListener('abort', done)
      wake = done
    })
  }

  return {
    async next(signal) {
      keepSubscribed()
      const isPollDue = (): boolean => performance.now() >= polledAt + pollMs
      if (!announced && !isPollDue()) await pause(signal)
      signal.throwIfAborted()
      // A due poll goes first, so that a websocket on a stale node cannot keep the true head from being heard.
      const hint = isPollDue() ? undefined : announced
      announced = undefined
      if (hint) {
        last = hint
        return hint
      }
      polledAt = performance.now()
      const head = await getBlock(rpc, 'latest', { signal })
      if (subscribed && head.hash !== last?.hash) misses += 1
      last = head
      return head
    },
    close() {
      closed.abort()
      for (const socket of sockets) socket.close()
    },
  }
}
