// A thread that kills the database's process if it outlives its parent. The main thread normally closes PGlite and
// exits first, but it hears nothing while a statement runs, and a statement may run for ever.
import { workerData } from 'node:worker_threads'

const POLL_MS = 250
const GRACE_MS = 3_000

function isAlive(parent: number): boolean {
  // Unix gives an orphan a new parent. Windows keeps the old id.
  if (process.platform !== 'win32') return process.ppid === parent
  try {
    return process.kill(parent, 0)
  } catch {
    return false
  }
}

const poll = setInterval(() => {
  if (isAlive(workerData)) return
  clearInterval(poll)
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS)
}, POLL_MS)
