import { setTimeout } from 'node:timers/promises'
import { tryLockFolder } from '../tryLockFolder.js'

/** Well over the time that an orphaned database can take to exit. */
const WAIT_MS = 10_000

/** Takes the folder for as long as this process lives, waiting for a predecessor that is still closing. */
export async function lockFolder(folder: string): Promise<void> {
  const deadline = performance.now() + WAIT_MS
  while (!(await tryLockFolder(folder))) {
    if (performance.now() > deadline) throw new Error('another process has it open. Stop that one first.')
    await setTimeout(50)
  }
}
