import { type ListenChange, parseListens } from './parseListens.js'
import { encode, FromClient, FromServer, HEADER_BYTES, READY_AND_IDLE, stringAt } from './wire.js'

export type ListenTracker = {
  /** Notes a message from the client, and returns what to run in its place. */
  request(message: Buffer): Buffer
  /** Notes a message from Postgres. */
  reply(message: Buffer): void
}

/** Keeps `channels` to what one client listens on: a change counts once Postgres has run it and committed it. */
export function trackListens(channels: Set<string>): ListenTracker {
  let requested: ListenChange[] = []
  let uncommitted: ListenChange[] = []
  // An error or a `ROLLBACK` may end only a savepoint. A command that succeeds after it shows that.
  let aborted = false

  function finish(): void {
    for (const { listen, channel } of aborted ? [] : uncommitted) {
      if (channel === undefined) channels.clear()
      else if (listen) channels.add(channel)
      else channels.delete(channel)
    }
    uncommitted = []
    aborted = false
  }

  function completed(tag: string): void {
    if (aborted && (tag === 'BEGIN' || tag === 'START TRANSACTION')) finish()
    aborted = tag === 'ROLLBACK'
    if (tag === 'LISTEN' || tag === 'UNLISTEN') uncommitted.push(...requested.splice(0, 1))
    else if (tag === 'DISCARD ALL') channels.clear()
    else if (tag === 'COMMIT') finish()
  }

  return {
    request(message) {
      const type = message[0]
      if (type !== FromClient.Query && type !== FromClient.Parse) return message
      const start = type === FromClient.Query ? HEADER_BYTES : message.indexOf(0, HEADER_BYTES) + 1
      const end = message.indexOf(0, start)
      if (start === 0 || end < 0) return message
      const text = message.toString('utf8', start, end)
      if (!/\b(un)?listen\b/i.test(text)) return message
      const { changes, sql } = parseListens(text)
      requested = changes
      if (sql === text) return message
      return encode(type, message.subarray(HEADER_BYTES, start), sql, message.subarray(end + 1))
    },
    reply(message) {
      if (message[0] === FromServer.CommandComplete) completed(stringAt(message))
      else if (message[0] === FromServer.Error) aborted = true
      else if (message[0] === FromServer.ReadyForQuery && message.equals(READY_AND_IDLE)) finish()
    },
  }
}
