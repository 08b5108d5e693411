import { LRUCache } from 'lru-cache'
import type { Match } from '../engine/index.js'

/** Lobbies and their contributions kept in memory, in all. */
const CACHED_RECORDS = 100_000

/** Matches by lobby id. One that has been dropped is read from the log again. */
export function createMatchCache<Cached extends Match>(): LRUCache<bigint, Cached> {
  return new LRUCache<bigint, Cached>({
    maxSize: CACHED_RECORDS,
    // The largest lobbies are the dearest to read again, so none is too large to keep.
    sizeCalculation: ({ header }) => Math.min(1 + header.contributionCount, CACHED_RECORDS / 4),
  })
}
