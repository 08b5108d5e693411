import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { HubGap } from '../engine/index.js'
import type { Db } from './connect.js'
import { withAddedColumns } from './unmigrated.js'

/** How far each stage has come. A block is `null` until ingest first reaches the chain. */
export type SyncStatus = {
  chainId: bigint
  hub: Address
  /** For a hub that we did not write: its adapter, and what it does not log. */
  adapter: string | null
  gaps: HubGap[]
  headBlock: bigint | null
  headTimestamp: bigint | null
  /** `headTimestamp`, and the seconds since that block was seen. */
  chainTime: bigint | null
  finalizedBlock: bigint | null
  /** The block through which the log is whole. */
  ingestedBlock: bigint | null
  /** The block through which the read models are current. */
  indexedBlock: bigint | null
  /** Positions, which count both contracts' events: of the log's end, the read models and the replay. */
  logLength: bigint
  projectedCount: bigint
  replayedCount: bigint
  /** The hub's own events in the read models. It is no position. */
  eventCount: bigint
  /** The verified digest of the hub's last event: its `logTail()` at `ingestedBlock`. An adapted hub has none. */
  digest: Hex | null
  /** The tournaments contract, if the hub has listed one, and its `logTail()` at `ingestedBlock`. */
  tournaments: Address | null
  tournamentsCount: bigint
  tournamentsDigest: Hex | null
  rebuilding: boolean
  /** Why the read models should not be taken as current; `null` if they are caught up. */
  notReady: string | null
}

/** An indexer that is silent for longer is taken to have stopped. */
const SILENT_SECONDS = 30n
/** The lag that is normal between a head's arrival and its rows. */
const LAG_BLOCKS = 10n

type Row = Omit<SyncStatus, 'notReady'> & {
  problem: string | null
  rewinding: boolean
  silentSeconds: bigint | null
}

function whyNotReady({ problem, rewinding, silentSeconds, headBlock, indexedBlock }: Row): string | null {
  if (problem) return problem
  if (silentSeconds === null || headBlock === null || indexedBlock === null) return 'The indexer has not synced yet.'
  if (silentSeconds > SILENT_SECONDS) return `The indexer has not heard from the chain for ${silentSeconds} s.`
  if (rewinding) return 'The read models are going back after a reorg.'
  const behind = headBlock - indexedBlock
  return behind > LAG_BLOCKS ? `The read models are ${behind} blocks behind the chain.` : null
}

/** Reads it all in one statement. `undefined` if the database has never followed a hub. */
export async function readSyncStatus(db: Db): Promise<SyncStatus | undefined> {
  const { rows } = await withAddedColumns<Row>(sql`
    select chain_id, hub, head_block, head_timestamp, finalized_block, ingested_block, log_length, problem,
      adapter, gaps, case when adapter is null then log_digest end as digest,
      tournaments, tournaments_count, tournaments_digest,
      least(projection.position, projection.rewind_to) as projected_count,
      least(projection.position, projection.rewind_to) - coalesce((
        select seq + 1 from events
        where hub_event_count is not null and position <= least(projection.position, projection.rewind_to)
        order by position desc limit 1
      ), 0) as event_count,
      least(replay.position, replay.rewind_to) as replayed_count,
      projection.rewind_to is not null as rewinding,
      projection.refold_from is not null as rebuilding,
      head_timestamp + greatest(floor(extract(epoch from now() - head_seen_at)), 0)::bigint as chain_time,
      floor(extract(epoch from now() - checked_at))::bigint as silent_seconds,
      coalesce(
        (select block_number - 1 from events where position = least(projection.position, projection.rewind_to) + 1),
        ingested_block
      ) as indexed_block
    from chain, cursors projection, cursors replay
    where projection.name = 'projection' and replay.name = 'replay'`).execute(db)
  const row = rows[0]
  if (!row) return undefined
  const { problem: _problem, rewinding: _rewinding, silentSeconds: _silentSeconds, ...status } = row
  return { ...status, notReady: whyNotReady(row) }
}
