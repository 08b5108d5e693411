import { sql } from 'kysely'
import { type Address, formatEther, formatUnits, type Hex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { readTokenBalance } from '../../chain/readTokenBalance.js'
import type { HubIdentity } from '../../db/bindDatabase.js'
import type { Db } from '../../db/connect.js'
import { type Owed, readOwed } from '../../db/readOwed.js'
import { readStuck } from '../../db/readStuck.js'
import { readSyncStatus, type SyncStatus } from '../../db/readSyncStatus.js'
import { type HubGap, switchedOffBy } from '../../engine/index.js'
import { openQueue } from '../../workers/openQueue.js'
import { findInstallation } from '../findInstallation.js'
import { printJson, printLines } from '../printReport.js'
import { connectChain } from '../roles.js'
import type { Context } from '../runCommand.js'

/** What only the chain or the queue can tell is `null` where it cannot be reached. */
type Report = Omit<SyncStatus, 'chainId' | 'gaps'> & {
  chainId: number
  gaps: { name: HubGap; switchesOff: string }[]
  stuck: Awaited<ReturnType<typeof readStuck>>
  ready: boolean
  lagBlocks: bigint | null
  lobbies: { live: number; ended: number; unpaid: number }
  divergences: number
  queue: { waiting: number; active: number } | null
  keepers: { address: Address; balance: bigint | null }[]
  tokens: (Owed & { hubBalance: bigint | null })[]
}

const MAX_STUCK_SHOWN = 20

async function countRows(db: Db): Promise<Report['lobbies'] & { divergences: number }> {
  const ended = sql`phase in ('RESOLVED', 'CANCELLED')`
  return db
    .selectFrom('lobbies')
    .select([
      sql<number>`(count(*) filter (where not ${ended}))::int`.as('live'),
      sql<number>`(count(*) filter (where ${ended}))::int`.as('ended'),
      sql<number>`(count(*) filter (where ${ended} and held > 0))::int`.as('unpaid'),
      sql<number>`(select count(*)::int from replay_divergences where resolved_at is null)`.as('divergences'),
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

function print(report: Report): void {
  const { lobbies, queue, stuck, adapter } = report
  const digest = report.digest ? `${report.digest}, the hub's logTail() at block ${report.ingestedBlock}` : 'none yet'
  const tokenLine = ({ token, symbol, decimals, toPlayers, fees, hubBalance }: Report['tokens'][number]): string => {
    const show = (amount: bigint | null): string => (amount === null ? 'unknown' : formatUnits(amount, decimals ?? 0))
    return `${token} ${symbol ?? ''}: owes players ${show(toPlayers)} and fees ${show(fees)}; holds ${show(hubBalance)}`
  }
  printLines([
    ['Hub', `${report.hub} on chain ${report.chainId}`],
    ['Ready', report.notReady ? `no. ${report.notReady}` : 'yes'],
    ['Blocks', `indexed ${report.indexedBlock ?? 'none'} of ${report.headBlock ?? 'unknown'}`],
    ['Events', `${report.logLength} in the log, ${report.eventCount} projected, ${report.replayedCount} replayed`],
    adapter ? ['Adapter', adapter] : ['Digest', digest],
    ...report.gaps.map(({ name, switchesOff }) => ['Off', `The hub logs no ${name}. ${switchesOff}`] as const),
    [
      'Lobbies',
      `${lobbies.live} live, ${lobbies.ended} ended, ${lobbies.unpaid} of those not yet paid out; ${stuck.count} stuck`,
    ],
    ...stuck.lobbies.map(
      ({ lobbyId, held, reason }) => ['Stuck', `Lobby ${lobbyId} holds ${held}. ${reason}`] as const,
    ),
    ['Replay', `${report.divergences} ${report.divergences === 1 ? 'divergence' : 'divergences'}`],
    ['Queue', queue ? `${queue.waiting} waiting, ${queue.active} active` : 'cannot be reached'],
    ...report.keepers.map(
      ({ address, balance }) =>
        ['Keeper', `${address}: ${balance === null ? 'unknown' : formatEther(balance)} for gas`] as const,
    ),
    ...report.tokens.map((token) => ['Token', tokenLine(token)] as const),
  ])
}

export async function status(given: Context, { json }: { json?: boolean }): Promise<void> {
  const { context, database, identity, devKeeper } = await findInstallation(given)
  const { settings, log, defer } = context
  const { db } = database
  const sync = (await readSyncStatus(db)) as SyncStatus
  const { divergences, ...lobbies } = await countRows(db)
  const queue = openQueue({ ...identity, databaseUrl: database.url, redisUrl: settings.REDIS_URL, log })
  defer(queue.close)
  const keys = (settings.KEEPER_PRIVATE_KEY ?? []).map(
    (key) => privateKeyToAccount(key).address.toLowerCase() as Address,
  )

  // The last heartbeat of a stack that has just stopped would pass for a live one.
  const notReady = database.isOurs ? 'No Potkeeper is running in this data folder.' : sync.notReady

  const report: Report = {
    ...sync,
    chainId: identity.chainId,
    gaps: sync.gaps.map((name) => ({ name, switchesOff: switchedOffBy[name] })),
    stuck: await readStuck(db, MAX_STUCK_SHOWN),
    ready: notReady === null,
    notReady,
    lagBlocks: sync.headBlock === null || sync.indexedBlock === null ? null : sync.headBlock - sync.indexedBlock,
    lobbies,
    divergences,
    queue: await queue.counts().catch(() => null),
    ...(await readBalances(context, identity, devKeeper ? [devKeeper] : keys, await readOwed(db))),
  }
  if (json) printJson(report)
  else print(report)
}
