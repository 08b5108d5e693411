import type { Address } from 'viem'
import type { Head } from '../../chain/blocks.js'
import { bulkInsert } from '../../db/bulkInsert.js'
import { FENCE_SQL, type Lease, LeaseLost } from '../../db/leases.js'
import { CHANNEL, type Topic } from '../../db/notifications.js'
import type { EventRow } from '../../db/tables.js'
import { hubEventType } from '../../engine/index.js'
import type { Stretch } from './catchUp.js'
import { AT, type ChainLog, hexAt, uint64At } from './chainLog.js'
import type { Commit } from './squid.js'

type NewEvent = Omit<EventRow, 'topics' | 'data'> & { topics: Buffer; data: Buffer }

const insertEvents = bulkInsert<NewEvent>('events', {
  position: 'int8',
  seq: 'int8',
  lobbyId: 'int8',
  blockNumber: 'int8',
  timestamp: 'int8',
  name: 'ascii',
  contract: 'ascii',
  blockHash: 'ascii',
  transactionHash: 'ascii',
  topics: 'bytea',
  data: 'bytea',
})

function toRow(log: ChainLog, hub: Address): NewEvent {
  const { seq, blockNumber, blockHash, transactionHash, bytes } = log
  const type = hubEventType(hexAt(log, AT.selector, AT.subject))
  return {
    // While the hub is the log's only contract, its count is the log's.
    position: seq + 1n,
    seq,
    lobbyId: type?.ofLobby ? uint64At(bytes, AT.subject) : null,
    blockNumber,
    timestamp: uint64At(bytes, AT.time),
    name: type?.name ?? 'Unknown',
    contract: hub,
    blockHash,
    transactionHash,
    topics: bytes.subarray(AT.selector, AT.block),
    data: bytes.subarray(AT.data),
  }
}

const UPDATE_CHAIN = `
  with updated as (
    update chain set ingested_block = $1, log_length = $2, log_digest = $3, head_block = $4, head_hash = $5::text,
      head_timestamp = $6, head_seen_at = case when head_hash = $5 then head_seen_at else now() end,
      checked_at = now(), problem = null
  )
  select pg_notify($7, $8)`

/** Appends a stretch to the log, and records how far that brings it. */
export function storeStretch({ logs, through, tail }: Stretch, at: { hub: Address; head: Head; lease: Lease }): Commit {
  const { hub, head, lease } = at
  const events = insertEvents(logs.map((log) => toRow(log, hub)))
  const topic: Topic = events ? 'log' : 'head'
  return {
    through,
    isHead: through.hash === head.hash,
    async write(execute) {
      const fence = await execute({ sql: FENCE_SQL, parameters: [lease.role, lease.holder] })
      if (fence.length === 0) throw new LeaseLost(lease)
      if (events) await execute(events)
      const progress = [through.number, tail.count, tail.digest, head.number, head.hash, head.timestamp]
      await execute({ sql: UPDATE_CHAIN, parameters: [...progress, CHANNEL, topic] })
    },
  }
}
