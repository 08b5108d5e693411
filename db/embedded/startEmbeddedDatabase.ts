import { type ChildProcess, fork } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { resolve } from 'node:path'
import { SetupError } from '../../engine/setupError.js'
import { packageFile } from '../packageFile.js'
import type { ChildReport, StartOrder } from './childMessages.js'

export type EmbeddedOptions = {
  /** Where it keeps its files, which are in memory without one. It is created if need be. */
  folder?: string
  /** How long a client may hold an open transaction in silence before it is disconnected. 15 s by default. */
  idleInTransactionMs?: number
}

export type EmbeddedDatabase = {
  /** A `postgres://` URL on loopback. Its port and password are new at every start. */
  url: string
  /** The id of the child process. */
  pid: number
  /** Resolves with a one-line reason if the database ends before `stop()` is called, and otherwise never. */
  exited: Promise<string>
  /** Disconnects every client, closes the database and waits for its process to end. */
  stop(): Promise<void>
}

/** Only a statement that is still running delays a stop this long. The database recovers from a kill. */
const STOP_TIMEOUT_MS = 5_000

/**
 * Starts PGlite in a child process, behind a socket that any Postgres client can use.
 *
 * @example
 * const database = await startEmbeddedDatabase({ folder: '.potkeeper/database' })
 * const db = connect(database.url, log)
 */
export async function startEmbeddedDatabase(options: EmbeddedOptions = {}): Promise<EmbeddedDatabase> {
  const folder = options.folder === undefined ? undefined : resolve(options.folder)
  const { idleInTransactionMs = 15_000 } = options
  const password = randomBytes(24).toString('hex')
  const child = fork(packageFile('dist/db/embedded/childMain.js'), {
    // Postgres recurses on V8's stack. This is half of the 8 MB that the main thread has.
    execArgv: ['--stack-size=4000', '--max-semi-space-size=4'],
    // In a process group of its own, it never hears a terminal's Ctrl-C, even before it has handlers.
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  })
  const ended = whyEnded(child)
  const ready = new Promise<number>((listening) => {
    child.on('message', (report: ChildReport) => report.kind === 'ready' && listening(report.port))
  })
  // A child that cannot take the order has ended, and `ended` says why.
  if (child.connected) child.send({ folder, password, idleInTransactionMs } satisfies StartOrder, () => {})

  const port = await Promise.race([ready, ended])
  if (typeof port === 'string') {
    throw new SetupError(`The embedded database${folder ? ` in ${folder}` : ''} could not start: ${port}`)
  }

  let stopping = false
  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    pid: child.pid as number,
    exited: ended.then((reason) => (stopping ? new Promise(() => {}) : `The embedded database ended: ${reason}`)),
    async stop() {
      stopping = true
      if (child.connected) child.send('stop', () => {})
      const timer = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS)
      await ended
      clearTimeout(timer)
    },
  }
}

function whyEnded(child: ChildProcess): Promise<string> {
  let reported: string | undefined
  let stderr = ''
  child.on('message', (report: ChildReport) => {
    if (report.kind === 'failed') reported ??= report.reason
  })
  child.stderr?.on('data', (chunk) => {
    stderr = `${stderr}${chunk}`.slice(-8192)
  })
  return new Promise((ended) => {
    child.on('error', (error) => ended(error.message))
    child.on('close', (code, signal) => {
      const how = signal ? `its process was killed by ${signal}` : `its process exited with code ${code}`
      const crash = /^(?:\w*Error\b|FATAL ERROR).*/m.exec(stderr)?.[0]
      ended((reported ?? (crash ? `${how} (${crash}).` : `${how}.`)).replaceAll(/\s+/g, ' '))
    })
  })
}
