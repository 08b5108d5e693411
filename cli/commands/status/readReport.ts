import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import { addressOf } from '../../../chain/addresses.js'
import { readTokenBalance } from '../../../chain/readTokenBalance.js'
import type { HubIdentity } from '../../../db/bindDatabase.js'
import type { Db } from '../../../db/connect.js'
import { type AgentStatus, readAgentStatus } from '../../../db/readAgentStatus.js'
import { type KeeperStatus, readKeeperStatus } from '../../../db/readKeeperStatus.js'
import { type Owed, readOwed } from '../../../db/readOwed.js'
import { readStuck, type StuckLobby, type StuckTotal, stuckTotals } from '../../../db/readStuck.js'
import { readSyncStatus, type SyncStatus } from '../../../db/readSyncStatus.js'
import { tailAt } from '../../../db/tailAt.js'
import { hasTable } from '../../../db/unmigrated.js'
import { type HubGap, switchedOffBy } from '../../../engine/index.js'
import type { Installation } from '../../findInstallation.js'
import { connectChain } from '../../roles.js'
import type { Context } from '../../runCommand.js'
import { type Failures, readFailures } from './readFailures.js'
import { type QueueDepth, readQueues } from './readQueues.js'

/**
 * What only the chain or the queue can tell is `null` where it cannot be reached. `logLength` and `replayedCount` are no
 * positions here: like `eventCount` and the hub's `logTail()`, they count the hub's own events.
 */
export type Report = Omit<SyncStatus, 'chainId' | 'gaps' | 'projectedCount'> & {
  /** By the database's clock, as the keeper's times are. */
  reportedAt: Date
  chainId: number
  gaps: { name: HubGap; switchesOff: string }[]
  stuck: { count: number; lobbies: StuckLobby[]; totals: StuckTotal[] }
  ready: boolean
  lagBlocks: bigint | null
  lobbies: { live: number; ended: number; unpaid: number }
  divergences: number
  /** The sum of `queues`. */
  queue: { waiting: number; active: number } | null
  queues: QueueDepth[] | null
  /** `null` if no keeper has reported. */
  keeper: Omit<KeeperStatus, 'queues'> | null
  failures: Failures
  /** Each dealer and House. */
  agents: AgentStatus[]
  keepers: { address: Address; balance: bigint | null }[]
  tokens: (Owed & { hubBalance: bigint | null })[]
}

const MAX_STUCK_SHOWN = 20
const MAX_FAILURES_SHOWN = 10

async function countRows(db: Db): Promise<Report['lobbies'] & Pick<Report, 'divergences' | 'reportedAt'>> {
  const ended = sql`phase in ('RESOLVED', 'CANCELLED')`
  return db
    .selectFrom('lobbies')
    .select([
      sql<number>`(count(*) filter (where not ${ended}))::int`.as('live'),
      sql<number>`(count(*) filter (where ${ended}))::int`.as('ended'),
      sql<number>`(count(*) filter (where ${ended} and held > 0))::int`.as('unpaid'),
      sql<number>`(select count(*)::int from replay_divergences where resolved_at is null)`.as('divergences'),
      sql<Date>`now()`.as('reportedAt'),
    ])
    .executeTakeFirstOrThrow()
}

async function readBalances(
  context: Context,
  identity: HubIdentity,
  keepers: Address[],
  owed: Owed[],
): Promise<Pick<Report, 'keepers' | 'tokens'>> {
  const rpc = context.settings.RPC_URL && connectChain(context, identity)
  const orNull = async (balance: Promise<bigint | undefined> | undefined): Promise<bigint | null> =>
    (await balance?.catch(() => null)) ?? null
  const gas = keepers.map(async (address) => ({
    address,
    balance: await orNull(rpc?.request<Hex>('eth_getBalance', [address, 'latest']).then(BigInt)),
  }))
  const held = owed.map(async (row) => ({
    ...row,
    hubBalance: await orNull(rpc && readTokenBalance(rpc, { token: row.token, holder: identity.hub, at: 'latest' })),
  }))
  return { keepers: await Promise.all(gas), tokens: await Promise.all(held) }
}

const withoutQueues = ({ queues: _queues, ...keeper }: KeeperStatus): Report['keeper'] => keeper

export async function readReport({ context, database, identity, devKeeper }: Installation): Promise<Report> {
  const { db } = database
  const { projectedCount: _position, ...sync } = (await readSyncStatus(db)) as SyncStatus
  const replayedOfTournaments = (await tailAt(db, 'tournaments', sync.replayedCount))?.tail.count ?? 0n
  const hasJournal = await hasTable(db, 'keeper')
  const found = hasJournal ? await readKeeperStatus(db) : undefined
  const { divergences, reportedAt, ...lobbies } = await countRows(db)

  // The last heartbeat of a stack that has just stopped would pass for a live one.
  const notReady = database.isOurs ? 'No Potkeeper is running in this data folder.' : sync.notReady
  const keeper = found && { ...found, isRunning: found.isRunning && !database.isOurs }

  const queues = await readQueues({ context, database, identity }, keeper)
  const total = (state: 'waiting' | 'active'): number => (queues ?? []).reduce((sum, queue) => sum + queue[state], 0)
  const given = devKeeper ? [devKeeper] : (context.settings.KEEPER_PRIVATE_KEY ?? []).map(addressOf)
  const addresses = new Set([...given, ...(keeper?.keys ?? []).map(({ address }) => address)])

  return {
    ...sync,
    logLength: sync.logLength - sync.tournamentsCount,
    replayedCount: sync.replayedCount - replayedOfTournaments,
    reportedAt,
    chainId: identity.chainId,
    gaps: sync.gaps.map((name) => ({ name, switchesOff: switchedOffBy[name] })),
    stuck: { ...(await readStuck(db, MAX_STUCK_SHOWN)), totals: (await stuckTotals.execute(db)).rows },
    ready: notReady === null,
    notReady,
    lagBlocks: sync.headBlock === null || sync.indexedBlock === null ? null : sync.headBlock - sync.indexedBlock,
    lobbies,
    divergences,
    queue: queues && { waiting: total('waiting'), active: total('active') },
    queues,
    keeper: keeper ? withoutQueues(keeper) : null,
    failures: hasJournal ? await readFailures(db, MAX_FAILURES_SHOWN) : { count: 0, duties: [] },
    agents: (await readAgentStatus(db)).map((agent) => ({ ...agent, isRunning: agent.isRunning && !database.isOurs })),
    ...(await readBalances(context, identity, [...addresses], await readOwed(db))),
  }
}
