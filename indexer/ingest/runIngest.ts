import type { Logger } from 'pino'
import type { Address } from 'viem'
import { type BlockRef, getBlock, type Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import type { Heads } from '../../chain/watchHeads.js'
import type { HubIdentity } from '../../db/bindDatabase.js'
import type { Db } from '../../db/connect.js'
import type { Lease } from '../../db/leases.js'
import { backOff } from '../../db/runLoop.js'
import { showProgress } from '../../db/showProgress.js'
import { emptyTail, type HubAdapter } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import { adaptedLog } from '../adapt/adaptedLog.js'
import { bindAdapter } from '../adapt/bindAdapter.js'
import type { HandOver } from '../createHandOver.js'
import { createPages } from './createPages.js'
import { createProgress } from './createProgress.js'
import { cutLog } from './cutLog.js'
import { findFork } from './findFork.js'
import { findTournaments } from './findTournaments.js'
import { type Follower, Forked, followChain } from './followChain.js'
import { provedLog, Relisted } from './provedLog.js'
import { type Commit, createSquid } from './squid.js'
import { type LogPoint, lengthOf, pointBefore, readTails, type Tails } from './storedLog.js'
import { storeStretch } from './storeStretch.js'
import { BrokenLog } from './verifyLogs.js'

export type IngestOptions = HubIdentity & {
  db: Db
  databaseUrl: string
  lease: Lease
  rpc: Rpc
  heads: Heads
  handOver: HandOver
  adapter?: HubAdapter | undefined
  gatewayUrl?: string | undefined
  startBlock?: bigint | undefined
  ignoredTournaments?: readonly Address[] | undefined
  patienceMs?: number | undefined
  onIncident?(kind: 'reorg' | 'broken_log' | 'fault'): void
  log: Logger
}

const PATIENCE_MS = 5000
/** Failures in a row, with nothing stored between them, before `/ready` says so and before we doubt our own log. */
const FAILURES_BEFORE_ALARM = 3
const REMINDER_MS = 60_000

const tookBack = (length: bigint, kept: LogPoint | undefined): string =>
  `took back ${length - (kept?.position ?? 0n)} events, and going on from ${kept ? `block ${kept.block.number}` : 'the start'}`

/** Appends the verified logs of the hub and its tournaments to `events`, through any fault and any reorg, until `signal` aborts. */
export async function runIngest(options: IngestOptions, signal: AbortSignal): Promise<void> {
  const {
    db,
    lease,
    rpc,
    heads,
    handOver,
    chainId,
    hub,
    adapter,
    startBlock,
    patienceMs = PATIENCE_MS,
    onIncident,
    log,
  } = options
  const squid = createSquid(options.databaseUrl, log)
  const progress = createProgress(db, lease)
  // Only a digest lets us take logs from a third party.
  const pages = await createPages(rpc, adapter ? undefined : options.gatewayUrl, log)
  const finder = findTournaments({ db, rpc, hub, ignored: options.ignoredTournaments })
  const openLog = adapter
    ? adaptedLog({ db, rpc, hub, adapter, startBlock: startBlock ?? 0n })
    : () => provedLog({ rpc, chainId, hub, pagesOf: pages.of, finder, startBlock })
  const showSync = showProgress(log, 'Syncing', adapter ? 'blocks' : 'events')
  let isBound = false
  let failures = 0
  let warnedAt = 0

  function recovered(): void {
    if (warnedAt) log.info('Ingest is working again')
    failures = 0
    warnedAt = 0
  }

  const onHead: Follower['onHead'] = async (head, state) => {
    await progress.sawHead(head, state)
    if (state === 'current') recovered()
  }

  const storedTails = async (): Promise<Tails> => ({ tail: emptyTail(chainId, hub), ...(await readTails(db)) })

  async function* source(cursor: BlockRef | undefined): AsyncIterable<Commit> {
    const follower = { rpc, heads, hubLog: openLog(), patienceMs, onHead, signal }
    for await (const stretch of followChain(follower, { cursor, ...(await storedTails()) })) {
      yield storeStretch(stretch, { hub, head: stretch.head, lease })
      handOver.add(stretch.logs, lengthOf(stretch))
      recovered()
      showSync(...stretch.progress)
    }
  }

  /** From an endpoint that has just been vetted. One that lags would make good blocks look lost, so it is passed over. */
  async function headFrom(height: bigint): Promise<Head> {
    for (let tries = rpc.endpointCount; tries > 0; tries--) {
      const head = await getBlock(rpc, 'latest')
      if (head.number >= height) return head
      rpc.distrust()
    }
    throw new Error(`No endpoint has block ${height}`)
  }

  /** Cuts what the chain, which is at least `height` high, no longer has. */
  async function recover(height: bigint, { checkDigests }: { checkDigests: boolean }): Promise<void> {
    const head = await headFrom(height)
    const tails = await storedTails()
    const length = lengthOf(tails)
    const fork = await findFork({ db, rpc, hub, tournaments: tails.tournaments?.address, head, checkDigests }, length)
    if (checkDigests && (fork?.position ?? 0n) === length) {
      // Our events are sound, but a stale tail may have passed a later block off as empty.
      if (height > (fork?.block.number ?? 0n)) await cutLog(db, lease, fork)
      return
    }
    handOver.clear()
    const kept = await cutLog(db, lease, fork)
    onIncident?.('reorg')
    const cause = checkDigests ? 'The stored log differs from the hub’s' : 'The chain reorganised'
    log.info(`${cause}: ${tookBack(length, kept)}`)
  }

  async function relist({ found, firstBlock, message }: Relisted): Promise<void> {
    const length = lengthOf(await storedTails())
    const point = await pointBefore(db, firstBlock)
    handOver.clear()
    const kept = await cutLog(db, lease, point, found)
    log.info(`${message}: ${tookBack(length, kept)}`)
  }

  async function handle(error: unknown): Promise<void> {
    if (error instanceof Relisted) return relist(error)
    const isBroken = error instanceof BrokenLog
    if (isBroken || error instanceof Forked) rpc.distrust()
    if (error instanceof Forked) return recover(error.head.number, { checkDigests: false })
    if (isBroken) pages.distrustGateway()
    onIncident?.(isBroken ? 'broken_log' : 'fault')
    log.debug({ err: error }, 'Ingest failed')
    if (failures < FAILURES_BEFORE_ALARM) return

    const problem = isBroken ? `The provider's logs are not the hub's: ${error.message}` : describeError(error)
    if (Date.now() - warnedAt > REMINDER_MS) {
      warnedAt = Date.now()
      log.warn(`Ingest failed, and keeps trying: ${problem}`)
    }
    await progress.stalled(problem)
    if (!isBroken) return rpc.distrust()
    pages.suspectCap()
    const { ingestedBlock } = await db.selectFrom('chain').select('ingestedBlock').executeTakeFirstOrThrow()
    await recover(ingestedBlock ?? 0n, { checkDigests: true })
  }

  async function ingest(): Promise<void> {
    if (!isBound) await bindAdapter(options)
    isBound = true
    await squid.run(source)
  }

  try {
    while (!signal.aborted) {
      const error = await ingest().catch((thrown: unknown) => thrown)
      if (signal.aborted) return
      if (error instanceof SetupError) throw error
      failures += 1
      await handle(error).catch((failure) => log.debug({ err: failure }, 'Recovery failed'))
      if (failures > 1) await backOff(failures, signal)
    }
  } finally {
    await squid.close()
  }
}
