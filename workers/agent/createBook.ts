import { sql } from 'kysely'
import type { Address } from 'viem'
import { readTokenBalance } from '../../chain/readTokenBalance.js'
import { type AgentTableRow, isOpenTable } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import type { Lease } from '../../db/leases.js'
import { whyHoldStill } from '../plan/runPlanner.js'
import { inTurn } from '../record/inTurn.js'
import { priceOf, readMarket } from '../send/fees.js'
import { readBalance } from '../send/keyRecords.js'
import { type AgentParts, isLive, type Sight, type Table, titles } from './agent.js'
import type { Moment } from './createTableReader.js'
import { type Horizon, readUnseen } from './errands.js'
import { type Found, findTables } from './findTables.js'
import { wants } from './readStakes.js'
import { type Means, whyNoRoom } from './whyNoRoom.js'

/** An agent's record of its tables, by which it keeps its limits. Only its leader writes it. */
export type Book = {
  readOpen(): Promise<AgentTableRow[]>
  /** Enters the tables that it turns out to be in, and takes or leaves those that wait for it. */
  takeNew(): Promise<void>
  /** Moves an open table's row on, by what the node shows. */
  follow(row: AgentTableRow, sight: Sight, horizon: Horizon): Promise<void>
}

type Change = Pick<AgentTableRow, 'lobbyId' | 'game' | 'token' | 'status'> & { stake?: bigint; reason?: string }

/** What one look at the waiting tables reads once, however many they are. */
type Pass = { now(): Promise<Moment>; means: Map<Address, Means> }

const placeOf = ({ lobby, game }: Table) => ({ lobbyId: lobby.id, game, token: lobby.token })

/**
 * A stake is set aside here before it is signed, and is let go only when neither the chain, at either depth, nor the
 * journal has it. Both happen in the keeper's turn, under the lease, so the limits hold across processes and crashes.
 */
export function createBook(parts: AgentParts, lease: Lease): Book {
  const { agent, db, rpc, reader, log } = parts
  const { address, role } = agent
  const readOpen = (): Promise<AgentTableRow[]> =>
    db.selectFrom('agentTables').selectAll().where('address', '=', address).where(isOpenTable).execute()

  async function write(change: Change, isAllowed = async (_tx: Db) => true): Promise<void> {
    const { lobbyId, game, token, status, stake, reason = null } = change
    const row = { game, token, status, reason, updatedAt: sql<Date>`now()`, ...(stake !== undefined && { stake }) }
    async function store(tx: Db): Promise<boolean> {
      if (!(await isAllowed(tx))) return false
      await tx
        .insertInto('agentTables')
        .values({ address, role, lobbyId, stake: 0n, ...row })
        .onConflict((old) => old.columns(['address', 'lobbyId']).doUpdateSet(row))
        .execute()
      return true
    }
    if (!(await inTurn(db, store, lease))) return
    if (status === 'LEFT') log.info({ lobbyId }, `${titles[role]} leaves lobby ${lobbyId}. ${reason}.`)
    if (status === 'JOINING') log.info({ lobbyId }, `${titles[role]} takes lobby ${lobbyId}, for ${stake} of ${token}`)
  }

  const isAtRisk = (table: Table | undefined): table is Table => !!table && isLive(table) && agent.stakeIn(table) > 0n

  async function readMeans(token: Address, open: readonly AgentTableRow[], at: Moment): Promise<Means> {
    let tokens = (await readTokenBalance(rpc, { token, holder: address, at: at.head.hash })) ?? 0n
    for (const row of open.filter((one) => one.token === token))
      if (await wants(agent, (await reader.see(row, at)).head, row)) tokens -= row.stake
    const [gas, market] = await Promise.all([readBalance(rpc, address), readMarket(rpc)])
    return { tokens, gas, gasPrice: priceOf(market) }
  }

  /** Why it does not take a table now; `null` if it has, and `undefined` if the node does not show it waiting. */
  async function tryTaking(table: Table, stake: bigint, pass: Pass): Promise<string | null | undefined> {
    const [wanted, open] = [{ ...placeOf(table), stake }, await readOpen()]
    const overLimit = whyNoRoom(agent, wanted, open)
    if (overLimit) return overLimit
    const at = await pass.now()
    const means = pass.means.get(wanted.token) ?? (await readMeans(wanted.token, open, at))
    pass.means.set(wanted.token, means)
    const reason = whyNoRoom(agent, wanted, open, means)
    if (reason) return reason
    if (!(await wants(agent, (await reader.see(wanted, at)).head, wanted))) return undefined

    await write({ ...wanted, status: 'JOINING' })
    pass.means.delete(wanted.token)
    return null
  }

  async function consider({ table, status, reason: lastReason }: Found, pass: Pass): Promise<void> {
    const judgement = await agent.judge(table)
    if (!judgement) return
    const reason = 'reason' in judgement ? judgement.reason : await tryTaking(table, judgement.stake, pass)
    if (reason && (status !== 'LEFT' || reason !== lastReason))
      await write({ ...placeOf(table), status: 'LEFT', reason })
  }

  return {
    readOpen,
    async takeNew() {
      const found = (await findTables(parts)).filter(({ status }) => status !== 'JOINING' && status !== 'PLAYING')
      let moment: Promise<Moment> | undefined
      const now = (): Promise<Moment> => {
        moment ??= reader.now()
        return moment
      }
      // After a lost database or a deep reorg. They come first, as they count against the limits.
      for (const { table } of found.filter(({ table }) => isAtRisk(table))) {
        const { head } = await reader.see(placeOf(table), await now())
        if (isAtRisk(head)) await write({ ...placeOf(head), status: 'PLAYING', stake: agent.stakeIn(head) })
      }
      if (found.length === 0 || (await whyHoldStill(db))) return
      const pass = { now, means: new Map<Address, Means>() }
      for (const one of found) await consider(one, pass)
    },

    async follow(row, { head, deep }, horizon) {
      const place = { lobbyId: row.lobbyId, game: row.game, token: row.token }
      if (isAtRisk(head)) {
        const stake = agent.stakeIn(head)
        const isKnown = row.status === 'PLAYING' && row.stake === stake && row.token === head.lobby.token
        return isKnown ? undefined : write({ ...placeOf(head), status: 'PLAYING', stake })
      }
      if (isAtRisk(deep)) return
      if (await wants(agent, head, row))
        return row.status === 'JOINING' ? undefined : write({ ...place, status: 'JOINING', stake: row.stake })
      const hasEnded = head !== undefined && agent.stakeIn(head) > 0n
      // An end that is not deep yet may be taken back, even if the stake is no deeper.
      if (hasEnded && !(deep && !isLive(deep))) return
      const isNotOnItsWay = async (tx: Db): Promise<boolean> =>
        !(await readUnseen(tx, horizon)).some(({ kind, lobbyId }) => kind === 'JOIN' && lobbyId === String(row.lobbyId))
      const left = { status: 'LEFT', reason: 'The table or the limits changed before it had staked' } as const
      await write({ ...place, ...(hasEnded ? { status: 'ENDED' } : left) }, isNotOnItsWay)
    },
  }
}
