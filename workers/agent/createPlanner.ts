import type { Address, Hex } from 'viem'
import type { AgentTableRow } from '../../db/agentTables.js'
import type { Lease } from '../../db/leases.js'
import { type BullQueue, orGiveUp } from '../createQueue.js'
import { readMark } from '../perform/loadDuties.js'
import { type AgentJob, type AgentParts, titles } from './agent.js'
import { createBook } from './createBook.js'
import type { Moment } from './createTableReader.js'
import { type Horizon, readHorizon, readUnseen } from './errands.js'
import { readStakePlan } from './readStakes.js'
import { withoutSecrets } from './withoutSecrets.js'

/** Proofs have a queue of their own, so that none stands before a reveal. */
export type AgentQueues = { steps: BullQueue<AgentJob>; proofs?: BullQueue<AgentJob> | undefined }

/** Two loops' steps, so that no crowd of waiting tables can delay one that has a stake on it. */
export type Planner = Record<'serveOpen' | 'takeNew', () => Promise<boolean>>

/** With no new block, what is still due is queued again after this long. */
const RETRY_MS = 1000
const ROUTINE_FAILURES = 2

/** Every part is tried, whatever the others do. The first failure is then thrown. */
async function tryEach(parts: readonly Promise<void>[]): Promise<void> {
  const failure = (await Promise.allSettled(parts)).find((result) => result.status === 'rejected')
  if (failure) throw failure.reason
}

/**
 * An agent's leader takes tables and queues what is due. Only new tables come from the read models. Those
 * that it has taken are read from the node, so they are served while the indexer is down. With none, it asks nothing.
 */
export function createPlanner(parts: AgentParts, lease: Lease, queues: AgentQueues): Planner {
  const { agent, db, reader, warnOnce } = parts
  const book = createBook(parts, lease)
  /** The tokens in which a stake may wait, or an allowance be left over. */
  let unsettled: Set<Address> | undefined
  let last: { hash?: Hex; at: number } = { at: 0 }

  /** A job that is queued or running is not queued twice. A new leader does not wait for those of a dead one. */
  async function enqueue({ queue }: BullQueue<AgentJob>, name: string, id: string, job: AgentJob): Promise<void> {
    await orGiveUp(queue.add(name, job, { jobId: `${id}-${lease.holder}`, removeOnFail: true }))
  }

  async function readStakedTokens(): Promise<Set<Address>> {
    const staked = db.selectFrom('agentTables').where('address', '=', agent.address).where('stake', '>', 0n)
    return new Set((await staked.select('token').distinct().execute()).map(({ token }) => token))
  }

  async function planTable(row: AgentTableRow, at: Moment, horizon: Horizon, isBusy: boolean): Promise<void> {
    const sight = await reader.see(row, at)
    await book.follow(row, sight, horizon)
    const step = isBusy ? undefined : agent.stepAt(sight)
    if (!step) return
    const queue = (step.kind === 'DECK' && queues.proofs) || queues.steps
    await enqueue(queue, step.kind, `lobby-${row.lobbyId}-${step.id}`, { lobbyId: String(row.lobbyId) })
  }

  async function planToken(token: Address, at: Moment): Promise<void> {
    const { plan, isSettled } = await readStakePlan(parts, token, at)
    if (isSettled) unsettled?.delete(token)
    if ('approve' in plan || plan.join.length > 0) await enqueue(queues.steps, 'STAKES', `stakes-${token}`, { token })
  }

  async function planOpen(): Promise<void> {
    unsettled ??= await readStakedTokens()
    const open = await book.readOpen()
    for (const { status, token } of open) if (status === 'JOINING') unsettled.add(token)
    if (open.length === 0 && unsettled.size === 0) return
    const [mark, at] = [await readMark(db), await reader.now()]
    if (at.head.hash === last.hash && Date.now() - last.at < RETRY_MS) return

    const horizon = await readHorizon(parts, at, mark)
    const unseen = await readUnseen(db, horizon)
    const isBusy = (row: AgentTableRow): boolean => unseen.some(({ lobbyId }) => lobbyId === String(row.lobbyId))
    const quiet = [...unsettled].filter((token) => !unseen.some((errand) => errand.token === token))
    await tryEach([
      ...open.map((row) => planTable(row, at, horizon, isBusy(row))),
      ...quiet.map((token) => planToken(token, at)),
    ])
    last = { hash: at.head.hash, at: Date.now() }
  }

  function asStep(work: () => Promise<void>): () => Promise<boolean> {
    let failures = 0
    return async () => {
      try {
        await work()
        failures = 0
      } catch (error) {
        // A throw would back the loop off, and so make every table wait for the one that fails.
        if (++failures > ROUTINE_FAILURES)
          warnOnce(`${titles[agent.role]} failed, and keeps trying: ${withoutSecrets(error)}`)
      }
      return false
    }
  }

  return { serveOpen: asStep(planOpen), takeNew: asStep(book.takeNew) }
}
