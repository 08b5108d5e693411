import type { Address } from 'viem'
import type { Head } from '../../chain/blocks.js'
import { binaryArray } from '../../db/binaryArray.js'
import type { Statement } from '../../db/bulkInsert.js'
import { FENCE_SQL, type Lease, LeaseLost } from '../../db/leases.js'
import { CHANNEL, type Topic } from '../../db/notifications.js'
import { hubEventType } from '../../engine/index.js'
import type { Stretch } from './catchUp.js'
import { AT, type ChainLog, hexAt, uint64At } from './chainLog.js'
import type { Commit } from './squid.js'

// While the hub is the log's only contract, its count is the log's.
const INSERT_EVENTS = `
  insert into events
    (position, seq, lobby_id, block_number, timestamp, name, contract, block_hash, transaction_hash, topics, data)
  select seq + 1, seq, lobby_id, block_number, timestamp, name, $1, block_hash, transaction_hash,
    substr(bytes, 1, ${AT.block}), substr(bytes, ${AT.data + 1})
  from (
    select unnest($2::int8[]) as seq, unnest($3::int8[]) as lobby_id, unnest($4::text[]) as name,
      unnest($5::text[]) as block_hash, unnest($6::text[]) as transaction_hash, unnest($7::bytea[]) as bytes,
      unnest($8::int8[]) as block_number, unnest($9::int8[]) as timestamp
  ) as logs`

function insertEvents(logs: readonly ChainLog[], hub: Address): Statement | undefined {
  if (logs.length === 0) return undefined
  const types = logs.map((log) => hubEventType(hexAt(log, AT.selector, AT.subject)))
  const parameters = [
    hub,
    binaryArray(
      'int8',
      logs.map(({ seq }) => seq),
    ),
    binaryArray(
      'int8',
      logs.map(({ bytes }, index) => (types[index]?.ofLobby ? uint64At(bytes, AT.subject) : null)),
    ),
    binaryArray(
      'ascii',
      types.map((type) => type?.name ?? 'Unknown'),
    ),
    binaryArray(
      'ascii',
      logs.map(({ blockHash }) => blockHash),
    ),
    binaryArray(
      'ascii',
      logs.map(({ transactionHash }) => transactionHash),
    ),
    binaryArray(
      'bytea',
      logs.map(({ bytes }) => bytes),
    ),
    binaryArray(
      'int8',
      logs.map(({ blockNumber }) => blockNumber),
    ),
    binaryArray(
      'int8',
      logs.map(({ bytes }) => uint64At(bytes, AT.time)),
    ),
  ]
  return { sql: INSERT_EVENTS, parameters }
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
  const events = insertEvents(logs, hub)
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
