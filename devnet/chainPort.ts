import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { SetupError } from '../engine/setupError.js'

/** Well over the time that anvil takes to save a chain. */
const SAVE_TIMEOUT_MS = 10_000

/** The code of the error that listening on a port gives, if any. */
function whyTaken(port: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const probe = createServer().once('error', ({ code }: NodeJS.ErrnoException) => resolve(code))
    probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(undefined)))
  })
}

export async function checkPort(port: number): Promise<void> {
  const code = await whyTaken(port)
  if (!code) return
  const problem = code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`
  throw new SetupError(`Port ${port}, for the chain, ${problem}. Free it, or choose another with --chain-port.`)
}

/**
 * The anvil of a run that was killed is still writing its state, and holds its port until it has finished. That run
 * leaves the port's number in `portFile`.
 */
export async function awaitLastChain(portFile: string): Promise<void> {
  const port = existsSync(portFile) ? Number(readFileSync(portFile, 'utf8')) : 0
  if (!(Number.isInteger(port) && port > 0 && port < 2 ** 16)) return
  const deadline = performance.now() + SAVE_TIMEOUT_MS
  while ((await whyTaken(port)) === 'EADDRINUSE' && performance.now() < deadline) await sleep(50)
}
