// The entry of the database's process, which startEmbeddedDatabase forks.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import type { ChildReport, StartOrder } from './childMessages.js'
import { createBackend } from './createBackend.js'
import { shareSession } from './front/shareSession.js'
import { startFront } from './front/startFront.js'
import { openPglite } from './openPglite.js'

// A service manager signals every process at once, and the parent needs its database while it shuts down.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})
process.on('uncaughtException', fail)
process.title = 'potkeeper-database'
new Worker(new URL('./orphanWatchThread.js', import.meta.url), { workerData: process.ppid }).unref()

let close = async () => {}
process.once('disconnect', stop)
const [{ folder, ...rules }] = (await once(process, 'message')) as [StartOrder]
process.once('message', stop)

try {
  const pglite = await openPglite(folder)
  const session = shareSession(createBackend(pglite))
  close = async () => {
    session.close()
    await pglite.close()
  }
  report({ kind: 'ready', port: await startFront(session, rules) })
} catch (error) {
  fail(error)
}

function report(message: ChildReport, sent = () => {}): void {
  process.send?.(message, sent)
}

function stop(): void {
  process.off('disconnect', stop)
  close().then(() => process.exit(0), fail)
}

/** Exits without closing PGlite, whose memory may be unsound. The next start recovers from the write-ahead log. */
function fail(error: unknown): void {
  report({ kind: 'failed', reason: error instanceof Error ? error.message : String(error) }, () => process.exit(1))
}
