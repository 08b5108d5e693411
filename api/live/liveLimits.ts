/** What a subscription and its connection may take. docs/subscriptions.md states these. */
export const liveLimits = {
  /** Between looks for changes, when no notification comes. */
  pollMs: 1_000,
  heartbeatMs: 15_000,
  /** For a websocket's `connection_init`. */
  initMs: 5_000,
  /** For a client to take one message. */
  sendMs: 30_000,
  /** For a transaction to be indexed. */
  transactionMs: 300_000,
  operationsPerSocket: 100,
  /** What a websocket may have left unread when there is more to send. */
  unsentBytes: 16_000_000,
  divergencesPerUpdate: 100,
  /** A larger result is kept for newcomers only while they keep coming, this often. */
  keptBytes: 16_000,
  keptMs: 2_000,
}

export type LiveLimits = typeof liveLimits
