// The entry of the database's process, which startEmbeddedDatabase forks.
import { once } from 'node:events'
import { setFlagsFromString } from 'node:v8'
import { Worker } from 'node:worker_threads'
import type { ChildReport, StartOrder } from './childMessages.js'
import { createBackend } from './createBackend.js'
import { shareSession } from './front/shareSession.js'
import { startFront } from './front/startFront.js'
import { maintain } from './maintain.js'
import { openPglite } from './openPglite.js'

// A service manager signals every process at once, and the parent needs its database while it shuts down.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})
process.on('uncaughtException', fail)
process.title = 'potkeeper-database'
new Worker(new URL('./orphanWatchThread.js', import.meta.url), { workerData: process.ppid }).unref()

// Optimising only Postgres's hottest functions, one at a time, saves about 50 MB and keeps most of the speed. A flag
// that a later V8 lacks is only a warning here, and would be fatal on the command line.
setFlagsFromString('--wasm-tiering-budget=50000000')
setFlagsFromString('--wasm-num-compilation-tasks=1')

let close = async () => {}
process.once('disconnect', stop)
// The parent may have died while the modules loaded.
if (!process.connected) process.exit(0)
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
  await maintain(session)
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
