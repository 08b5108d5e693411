import type { Logger } from 'pino'

const EVERY_MS = 5000

function roughly(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`
  return seconds < 90 * 60 ? `${Math.ceil(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

/**
 * Returns what to tell of long work's progress. It logs every few seconds, with an estimate, and not at all for work
 * that is quick.
 *
 * @example
 * showProgress(log, 'Rebuilding', 'lobbies')(400, 1000) // Rebuilding: 400 of 1000 lobbies, about 8 s to go
 */
export function showProgress(log: Logger, doing: string, unit: string): (done: number, total: number) => void {
  let last: { at: number; done: number } | undefined
  return (done, total) => {
    const at = Date.now()
    if (done >= total) last = undefined
    else if (!last || done < last.done) last = { at, done }
    else if (at - last.at >= EVERY_MS && done > last.done) {
      const secondsLeft = ((total - done) * (at - last.at)) / (done - last.done) / 1000
      log.info(`${doing}: ${done} of ${total} ${unit}, about ${roughly(secondsLeft)} to go`)
      last = { at, done }
    }
  }
}
