import { setTimeout as sleep } from 'node:timers/promises'
import type { Db } from '../../db/connect.js'
import type { Figure } from './figure.js'
import { readAgentFigures } from './readAgentFigures.js'
import { readKeeperFigures } from './readKeeperFigures.js'
import { readStuckFigures } from './readStuckFigures.js'
import { readSyncFigures } from './readSyncFigures.js'
import { readWebhookFigures } from './readWebhookFigures.js'

type Reading = { isReady: boolean; figures: Figure[] }

/** Half of the time that Prometheus gives a scrape by default. */
const TIMEOUT_MS = 5000

async function readAll(db: Db): Promise<Reading> {
  const { isReady, figures } = await readSyncFigures(db)
  for (const read of [readStuckFigures, readKeeperFigures, readAgentFigures, readWebhookFigures])
    figures.push(...(await read(db)))
  return { isReady, figures }
}

/**
 * Returns what reads the database's figures. Scrapes that overlap share one read, so any number of them use one
 * connection. If it fails or is slow they get no old figures, which would hide those of the other processes.
 */
export function createDatabaseReader(db: Db, timeoutMs = TIMEOUT_MS): () => Promise<Figure[]> {
  let underWay: Promise<Reading | undefined> | undefined
  return async () => {
    underWay ??= readAll(db)
      .catch(() => undefined)
      .finally(() => {
        underWay = undefined
      })
    const reading = await Promise.race([underWay, sleep(timeoutMs, undefined, { ref: false })])
    return [
      ['ready', '1 if /ready answers 200, and else 0.', reading?.isReady ?? false],
      ['database_up', '1 if this process could read the database for this scrape, and else 0.', reading !== undefined],
      ...(reading?.figures ?? []),
    ]
  }
}
