import { createHash } from 'node:crypto'
import { constants, openSync, realpathSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'

/** Well over the time that an orphaned database can take to exit. */
const WAIT_MS = 10_000
/** On macOS and the BSDs, makes `open` take an exclusive `flock`. Node has no name for it. */
const O_EXLOCK = 0x20

/**
 * Takes the folder for as long as this process lives, waiting for a predecessor that is still closing. The lock is the
 * kernel's, so it ends with its process however that ends, and there is no stale file or reused process id to judge.
 */
export async function lockFolder(folder: string): Promise<void> {
  const deadline = performance.now() + WAIT_MS
  for (;;) {
    try {
      return await takeLock(realpathSync.native(folder))
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code !== 'EADDRINUSE' && code !== 'EAGAIN') throw error
      if (performance.now() > deadline) throw new Error('another process has it open. Stop that one first.')
      await setTimeout(50)
    }
  }
}

async function takeLock(folder: string): Promise<void> {
  if (process.platform !== 'linux' && process.platform !== 'win32') {
    openSync(join(folder, 'lock'), constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK)
    return
  }
  // Node has no `flock` here, but only one process can listen on an abstract socket or a named pipe.
  const name = `potkeeper-database-${createHash('sha256').update(folder).digest('hex')}`
  const address = process.platform === 'linux' ? `\0${name}` : `\\\\.\\pipe\\${name}`
  await new Promise<void>((taken, refused) => {
    createServer((socket) => socket.destroy())
      .once('error', refused)
      .listen(address, taken)
  })
}
