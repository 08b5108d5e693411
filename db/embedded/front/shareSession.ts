import { Mutex } from 'async-mutex'
import pg from 'pg'
import type { Backend } from '../createBackend.js'
import { trackListens } from './trackListens.js'
import { encode, FromClient, FromServer, HEADER_BYTES, PROTOCOL_3_0, READY_AND_IDLE, stringAt } from './wire.js'

export type Client = { channels: Set<string>; send(messages: Buffer[]): void }

/** One client's hold on the session. */
export type Turn = {
  /** Runs one message and sends the client its answer. `true` if that left the session idle. */
  run(message: Buffer): boolean
  /** Rolls back whatever is unfinished, and passes the session on as the client found it. */
  end(): void
}

export type Session = {
  /** What Postgres says to a client that has just logged in. */
  greeting: Buffer[]
  /** Who may be sent notifications. */
  clients: Set<Client>
  /** Resolves when all who asked earlier have had their turn. */
  takeTurn(client: Client): Promise<Turn>
  /** Rolls back the current turn, and runs nothing more. */
  close(): void
}

const query = (sql: string) => encode(FromClient.Query, sql)

// A Sync alone would commit half a batch. After an error Postgres skips all before the Sync, hence the second rollback.
const ROLL_BACK = Buffer.concat([query('rollback'), encode(FromClient.Sync), query('rollback')])
// PGlite cannot wait for input, so COPY FROM STDIN would end the session. Outside a COPY, Postgres ignores this.
const REFUSE_COPY = encode(FromClient.CopyFail, 'the embedded database does not support it. Use INSERT.')
// Any statement can call set_config(), so this follows every turn.
const RESET_SETTINGS = query('reset role; reset all')
const RESET_ALL = 'set session authorization postgres; reset all; close all; deallocate all; discard temp; unlisten *'
/** The commands that need no more than `RESET_SETTINGS` after them. */
const PLAIN_COMMAND = /^(SELECT|INSERT|UPDATE|DELETE|MERGE|BEGIN|START|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|NOTIFY|SHOW)\b/

/** Lends the one session to many clients in turn, so that none sees another's rows, settings or notifications. */
export function shareSession(openBackend: Backend): Session {
  let backend = openBackend
  const mutex = new Mutex()
  const clients = new Set<Client>()

  function listenForAll(): string {
    const channels = new Set([...clients].flatMap((client) => [...client.channels]))
    return [...channels].map((channel) => `listen ${pg.escapeIdentifier(channel)}`).join('; ')
  }

  function notify(notification: Buffer): void {
    const channel = stringAt(notification, HEADER_BYTES + 4)
    for (const client of clients) if (client.channels.has(channel)) client.send([notification])
  }

  function beginTurn(client: Client, release: () => void): Turn {
    const listens = trackListens(client.channels)
    let idle = true
    let plain = true

    function run(message: Buffer): boolean {
      const request = listens.request(message)
      const executes = request[0] === FromClient.Query || request[0] === FromClient.Execute
      const namesStatement = request[0] === FromClient.Parse && request[HEADER_BYTES] !== 0
      if (namesStatement) plain = false

      const output = backend(executes ? Buffer.concat([request, REFUSE_COPY]) : request)
      const answer: Buffer[] = []
      const notifications: Buffer[] = []
      for (const reply of output) {
        listens.reply(reply)
        if (reply[0] === FromServer.CommandComplete && !PLAIN_COMMAND.test(stringAt(reply))) plain = false
        if (reply[0] === FromServer.Notification) notifications.push(reply)
        else if (reply[0] !== FromServer.CopyInResponse) answer.push(reply)
      }
      // First, as psql only prints the notifications that came before the end of its answer.
      notifications.forEach(notify)
      client.send(answer)
      idle = answer.at(-1)?.equals(READY_AND_IDLE) ?? false
      return idle
    }

    function end(): void {
      const reset = plain ? RESET_SETTINGS : query(`${RESET_ALL}; ${listenForAll()}`)
      const output = backend(idle ? reset : Buffer.concat([ROLL_BACK, reset]))
      output.filter((reply) => reply[0] === FromServer.Notification).forEach(notify)
      client.send(output.filter((reply) => reply[0] === FromServer.ParameterStatus))
      // Sockets are read before the next turn, so a client with a long pipeline cannot keep others out of the queue.
      setImmediate(release)
    }

    return { run, end }
  }

  return {
    greeting: greet(backend),
    clients,
    takeTurn: async (client) => beginTurn(client, await mutex.acquire()),
    close() {
      backend(ROLL_BACK)
      backend = () => []
    },
  }
}

function greet(backend: Backend): Buffer[] {
  const startup = encode(0, PROTOCOL_3_0, 'user', 'postgres', 'database', 'postgres', '').subarray(1)
  const greeting = backend(startup).filter((message) => message[0] !== FromServer.Authentication)
  // Postgres repeats some settings after the first command. No client needs that.
  backend(query(RESET_ALL))
  return greeting
}
