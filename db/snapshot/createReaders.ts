import pLimit from 'p-limit'
import type pg from 'pg'
import { createSender, type Send } from './createSender.js'

export type Reader = { send: Send; isEmbedded: boolean }

/** Lends a connection to `work`, which gives `false` if it has left the connection unfit. Callers wait in turn. */
export type Readers = (work: (reader: Reader) => Promise<boolean>) => Promise<void>

export const MAX_READERS = 8

/**
 * The connections that snapshots use. The embedded database gives its one session to connections in turn, so there we
 * use only one: each statement of the indexer then waits for one snapshot at most.
 */
export function createReaders(pool: pg.Pool): Readers {
  const limit = pLimit(1)
  const readers = new WeakMap<pg.PoolClient, Reader>()

  async function meet(client: pg.PoolClient): Promise<Reader> {
    const { rows } = await client.query<{ version: string }>('select version()')
    const isEmbedded = /emscripten/i.test(rows[0]?.version ?? '')
    if (!isEmbedded) limit.concurrency = MAX_READERS
    // The embedded database forgets prepared statements after each turn.
    const reader = { send: createSender(client, !isEmbedded), isEmbedded }
    readers.set(client, reader)
    return reader
  }

  return (work) =>
    limit(async () => {
      const client = await pool.connect()
      let isFit = false
      try {
        isFit = await work(readers.get(client) ?? (await meet(client)))
      } finally {
        client.release(!isFit)
      }
    })
}
