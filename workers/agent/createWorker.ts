import { type Address, encodeFunctionData, erc20Abi } from 'viem'
import { simulate } from '../../chain/transact.js'
import { isOpenTable } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import { pvpHubAbi as abi } from '../../engine/index.js'
import { explainRevert } from '../perform/explainRevert.js'
import { readMark } from '../perform/loadDuties.js'
import type { HubCall } from '../perform/prepareCall.js'
import type { Sender } from '../send/createSender.js'
import { readMarket } from '../send/fees.js'
import type { Errand } from '../send/packCalls.js'
import { type AgentJob, type AgentParts, titles } from './agent.js'
import { clashes, type Horizon, readHorizon, readUnseen } from './errands.js'
import { readStakePlan } from './readStakes.js'
import { withoutSecrets } from './withoutSecrets.js'

/** Only `maxFeePerGas` bounds an errand: to leave one undone costs more than its gas. */
const NO_BUDGET = 2n ** 200n
const budgets = { callBudget: NO_BUDGET, lobbyBudget: NO_BUDGET, dayBudget: NO_BUDGET }

/**
 * Returns what runs an agent's job. It trusts nothing in the job but where to look, and decides again from the node.
 * It never throws, as the queue would keep the error: whatever is still due is queued again.
 */
export function createWorker(parts: AgentParts, sender: Sender, signal: AbortSignal): (job: AgentJob) => Promise<void> {
  const { agent, db, rpc, hub, reader, warnOnce, log } = parts
  const title = titles[agent.role]
  const mine = (tx: Db) => tx.selectFrom('agentTables').where('address', '=', agent.address).where(isOpenTable)

  const isFree = async (tx: Db, errand: Errand, horizon: Horizon): Promise<boolean> =>
    !(await readUnseen(tx, horizon)).some((other) => clashes(errand, other))

  /** Returns why the chain refuses the call, if it does: by the error's name alone, whose values may be the call's. */
  async function send(
    errand: Errand,
    call: HubCall,
    horizon: Horizon,
    isStillWanted = async (_tx: Db) => true,
  ): Promise<string | undefined> {
    // On the pending block, a resignation that is never mined could make every reveal look refused.
    const [simulation, market] = await Promise.all([simulate(rpc, agent.address, call, 'latest'), readMarket(rpc)])
    if (!simulation.ok) return explainRevert(simulation.data, 'no reason').replace(/\(.*/s, '')
    const gas = { gas: Number(simulation.estimate), limit: Number(simulation.gas) }
    const mayEnter = async (tx: Db): Promise<boolean> => (await isFree(tx, errand, horizon)) && isStillWanted(tx)
    const calls = [{ ...call, ...gas, isBatched: false, errand, budgets }]
    const { isSent } = await sender.send(calls, { market, mark: horizon.mark, mayEnter })
    if (isSent) log.debug({ lobbyId: errand.lobbyId, token: errand.token }, `${title} has sent its ${errand.kind}`)
    return undefined
  }

  const warnOfRefusal = ({ kind, lobbyId, token }: Errand, refusal: string): void =>
    warnOnce(`${title}'s ${kind} for ${lobbyId ? `lobby ${lobbyId}` : token} is refused by the chain: ${refusal}`)

  async function postStakes(token: Address): Promise<void> {
    const [mark, at] = [await readMark(db), await reader.now()]
    const horizon = await readHorizon(parts, at, mark)
    const approval: Errand = { kind: 'APPROVE', token, id: '' }
    if (!(await isFree(db, approval, horizon))) return
    const { plan, allowance } = await readStakePlan(parts, token, at)
    if ('approve' in plan) {
      const approve = (amount: bigint): Promise<string | undefined> => {
        const data = encodeFunctionData({ abi: erc20Abi, functionName: 'approve', args: [hub, amount] })
        return send({ ...approval, id: String(amount) }, { to: token, data }, horizon)
      }
      // Some tokens, such as USDT, change an allowance only from or to zero.
      const refusal = await approve(plan.approve).then((first) => (first && allowance > 0n ? approve(0n) : first))
      return refusal ? warnOfRefusal(approval, refusal) : undefined
    }
    for (const { lobbyId, game, stake } of plan.join) {
      const errand: Errand = { kind: 'JOIN', token, lobbyId: String(lobbyId), game, id: String(stake) }
      const data = encodeFunctionData({ abi, functionName: 'enterLobby', args: [lobbyId, stake, agent.entryData] })
      const isSetAside = async (tx: Db): Promise<boolean> => {
        const row = await mine(tx).select(['token', 'stake']).where('lobbyId', '=', lobbyId).executeTakeFirst()
        return row?.token === token && row.stake === stake
      }
      const refusal = await send(errand, { to: hub, data }, horizon, isSetAside)
      if (refusal) warnOfRefusal(errand, refusal)
    }
  }

  async function takeStep(lobbyId: bigint): Promise<void> {
    const row = await mine(db).select(['lobbyId', 'game']).where('lobbyId', '=', lobbyId).executeTakeFirst()
    if (!row) return
    const look = async () => {
      const [mark, at] = [await readMark(db), await reader.now()]
      const [sight, horizon] = await Promise.all([reader.see(row, at), readHorizon(parts, at, mark)])
      return { table: sight.head, step: agent.stepAt(sight), horizon }
    }
    const { table, step, horizon } = await look()
    if (!table || !step) return
    const errand: Errand = { ...step, lobbyId: String(lobbyId), game: row.game }
    if (!(await isFree(db, errand, horizon))) return

    const args = [lobbyId, await agent.actionFor(table, step, signal)] as const
    const data = encodeFunctionData({
      abi,
      functionName: step.kind === 'START' ? 'startLobby' : 'submitLobbyAction',
      args,
    })
    // A proof takes seconds, and a deck may have had to be shuffled. No node has seen the action yet.
    const again = await look()
    if (again.step?.id !== step.id) return
    const refusal = await send(errand, { to: hub, data }, again.horizon)
    // Anyone may start a table, and a player may resign or be skipped at any moment.
    if (refusal && step.kind !== 'START' && (await look()).step?.id === step.id) warnOfRefusal(errand, refusal)
  }

  return async (job) => {
    if (signal.aborted) return
    await ('token' in job ? postStakes(job.token) : takeStep(BigInt(job.lobbyId))).catch((error) => {
      const what = 'token' in job ? `stakes in ${job.token}` : `lobby ${job.lobbyId}`
      if (!signal.aborted) warnOnce(`${title} failed at ${what}, and keeps trying: ${withoutSecrets(error)}`)
    })
  }
}
