import type { Address } from 'viem'
import type { Head } from '../../chain/blocks.js'
import { binaryArray } from '../../db/binaryArray.js'
import type { Statement } from '../../db/bulkInsert.js'
import { FENCE_SQL, type Lease, LeaseLost } from '../../db/leases.js'
import { CHANNEL, type Topic } from '../../db/notifications.js'
import { hubEventType, tournamentEventType } from '../../engine/index.js'
import type { Stretch } from './catchUp.js'
import { AT, type ChainLog, hexAt, uint64At } from './chainLog.js'
import type { Commit } from './squid.js'
import { lengthOf, type Tails } from './storedLog.js'

// A stretch with no event of the tournaments sends no array for their two columns, which are then null.
const INSERT_EVENTS = `
  insert into events
    (position, seq, lobby_id, block_number, timestamp, name, contract, block_hash, transaction_hash, topics, data,
      tournament_id, hub_event_count)
  select position, seq, lobby_id, block_number, timestamp, name,
    case when hub_event_count is null then $1::address else $10::address end, block_hash, transaction_hash,
    substr(bytes, 1, ${AT.block}), substr(bytes, ${AT.data + 1}), tournament_id, hub_event_count
  from (
    select unnest($2::int8[]) as seq, unnest($3::int8[]) as lobby_id, unnest($4::text[]) as name,
      unnest($5::text[]) as block_hash, unnest($6::text[]) as transaction_hash, unnest($7::bytea[]) as bytes,
      unnest($8::int8[]) as block_number, unnest($9::int8[]) as timestamp,
      generate_series($11::int8, $12::int8) as position,
      unnest($13::int8[]) as tournament_id, unnest($14::int8[]) as hub_event_count
  ) as logs`

function typeOf(log: ChainLog): { name: string; ofLobby?: boolean; ofTournament?: boolean } | undefined {
  const selector = hexAt(log, AT.selector, AT.subject)
  return log.hubEventCount === undefined ? hubEventType(selector) : tournamentEventType(selector)
}

function insertEvents(stretch: Stretch & Tails, hub: Address): Statement | undefined {
  const { logs, tournaments } = stretch
  if (logs.length === 0) return undefined
  const types = logs.map(typeOf)
  const end = lengthOf(stretch)
  const isMixed = tournaments && logs.some(({ hubEventCount }) => hubEventCount !== undefined)
  const ifMixed = (value: (log: ChainLog, index: number) => bigint | null): Buffer | null =>
    isMixed ? binaryArray('int8', logs.map(value)) : null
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
    tournaments?.address ?? null,
    end - BigInt(logs.length) + 1n,
    end,
    ifMixed(({ bytes }, index) => (types[index]?.ofTournament ? uint64At(bytes, AT.subject) : null)),
    ifMixed(({ hubEventCount }) => hubEventCount ?? null),
  ]
  return { sql: INSERT_EVENTS, parameters }
}

const UPDATE_CHAIN = `
  with updated as (
    update chain set ingested_block = $1, log_length = $2, log_digest = $3, head_block = $4, head_hash = $5::text,
      head_timestamp = $6, head_seen_at = case when head_hash = $5 then head_seen_at else now() end,
      checked_at = now(), problem = null, tournaments = $9, tournaments_listing_seq = $10,
      tournaments_listing_digest = $11, tournaments_count = $12, tournaments_digest = $13
  )
  select pg_notify($7, $8)`

/** Appends a stretch to the log, and records how far that brings it. */
export function storeStretch(stretch: Stretch & Tails, at: { hub: Address; head: Head; lease: Lease }): Commit {
  const { hub, head, lease } = at
  const { through, tail, tournaments } = stretch
  const events = insertEvents(stretch, hub)
  const topic: Topic = events ? 'log' : 'head'
  return {
    through,
    isHead: through.hash === head.hash,
    async write(execute) {
      const fence = await execute({ sql: FENCE_SQL, parameters: [lease.role, lease.holder] })
      if (fence.length === 0) throw new LeaseLost(lease)
      if (events) await execute(events)
      const progress = [through.number, lengthOf(stretch), tail.digest, head.number, head.hash, head.timestamp]
      const listed = [tournaments?.address, tournaments?.listing.seq, tournaments?.listing.digest]
      const itsLog = [...listed, tournaments?.tail?.count ?? 0n, tournaments?.tail?.digest].map(
        (value) => value ?? null,
      )
      await execute({ sql: UPDATE_CHAIN, parameters: [...progress, CHANNEL, topic, ...itsLog] })
    },
  }
}
