import { createClient } from 'graphql-ws/client'
import { createStore } from './createStore.js'
import { type Answer, endpoint, type Operation, type Result, toAnswer } from './operation.js'

const PING_MS = 10_000
const RESTART_MS = 5_000

export const connection = createStore<'connecting' | 'connected' | 'disconnected'>('connecting')

/** When a reorg last took back something that this page had shown. Null once that is dismissed. */
export const reorgedAt = createStore<Date | null>(null)

let pongTimer: number | undefined

const client = createClient({
  url: () => endpoint().href.replace(/^http/, 'ws'),
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => true,
  // The jitter keeps the pages of a restarted server from coming back all at once.
  retryWait: (retries) =>
    new Promise((resolve) => setTimeout(resolve, Math.min(500 * 2 ** retries, 8_000) * (0.5 + Math.random()))),
  connectionAckWaitTimeout: PING_MS,
  keepAlive: PING_MS,
  on: {
    connected: () => connection.set('connected'),
    closed() {
      clearTimeout(pongTimer)
      connection.set('disconnected')
    },
    // A socket that dies with its network never closes by itself.
    ping(isReceived) {
      if (!isReceived) pongTimer = setTimeout(() => client.terminate(), PING_MS)
    },
    pong(isReceived) {
      if (isReceived) clearTimeout(pongTimer)
    },
  },
})

/**
 * Follows a subscription on the page's one socket, until the function that it returns is called. One that takes
 * `$resume` and selects `resume` and `reorged` hears of a reorg that happened while it was away.
 */
export function subscribe<Data, Variables>(
  query: Operation<Data, Variables>,
  variables: Variables,
  onAnswer: (answer: Answer<Data>) => void,
): () => void {
  // The client sends this same object again after a reconnect, so with the latest `resume`.
  const payload = { query, variables: { ...variables } as Record<string, unknown> }
  let stop: () => void
  let timer: number | undefined
  let isStopped = false

  function next(result: Result<unknown>): void {
    const answer = toAnswer(result as Result<Data>)
    const [update] = Object.values(answer.data ?? {}) as ({ resume?: string; reorged?: boolean } | null)[]
    if (update?.resume) payload.variables.resume = update.resume
    if (update?.reorged) reorgedAt.set(new Date())
    onAnswer(answer)
  }

  function restart(): void {
    if (!isStopped) timer = setTimeout(start, RESTART_MS)
  }

  function error(cause: unknown): void {
    if (!isStopped) next({ errors: Array.isArray(cause) ? cause : [{ message: 'The server closed the connection.' }] })
    restart()
  }

  function start(): void {
    stop = client.subscribe(payload, { next, error, complete: restart })
  }

  start()
  return () => {
    isStopped = true
    clearTimeout(timer)
    stop()
  }
}
