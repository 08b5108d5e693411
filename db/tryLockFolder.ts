import { createHash } from 'node:crypto'
import { closeSync, constants, openSync, realpathSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'

/** On macOS and the BSDs, makes `open` take an exclusive `flock`. Node has no name for it. */
const O_EXLOCK = 0x20

async function takeLock(folder: string): Promise<() => void> {
  if (process.platform !== 'linux' && process.platform !== 'win32') {
    const file = openSync(join(folder, 'lock'), constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK)
    return () => closeSync(file)
  }
  // Node has no `flock` here, but only one process can listen on an abstract socket or a named pipe.
  const name = `potkeeper-${createHash('sha256').update(folder).digest('hex')}`
  const address = process.platform === 'linux' ? `\0${name}` : `\\\\.\\pipe\\${name}`
  const server = createServer((socket) => socket.destroy())
  await new Promise<void>((taken, refused) => server.once('error', refused).listen(address, taken))
  return () => server.close()
}

/**
 * Takes a folder and returns what releases it, or `undefined` if another process has it. The lock is the kernel's, so
 * it ends with its process however that ends, and there is no stale file or reused process id to judge.
 */
export async function tryLockFolder(folder: string): Promise<(() => void) | undefined> {
  try {
    return await takeLock(realpathSync.native(folder))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'EADDRINUSE' || code === 'EAGAIN') return undefined
    throw error
  }
}
