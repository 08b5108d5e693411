import { setMaxListeners } from 'node:events'

export type Task = (signal: AbortSignal) => Promise<void>

/** Runs tasks until `signal` aborts or one of them ends. It waits for all to stop, and then throws the first failure. */
export async function runTogether(signal: AbortSignal, tasks: readonly Task[]): Promise<void> {
  const group = new AbortController()
  setMaxListeners(0, group.signal)
  const stop = (): void => group.abort()
  signal.addEventListener('abort', stop)
  if (signal.aborted) stop()
  const failures: unknown[] = []
  await Promise.all(
    tasks.map((task) =>
      task(group.signal)
        .catch((error) => failures.push(error))
        .finally(stop),
    ),
  )
  signal.removeEventListener('abort', stop)
  if (failures.length > 0) throw failures[0]
}
