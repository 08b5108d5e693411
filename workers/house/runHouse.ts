import type { Address } from 'viem'
import { addressOf } from '../../chain/addresses.js'
import { isLocalChain } from '../../chain/isLocalChain.js'
import { readKeyRoles } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import { chooseHouseMove, createLedger, type PushflipMove, pushflip } from '../../engine/index.js'
import type { Agent, Step, Table } from '../agent/agent.js'
import { type AgentOptions, runAgent } from '../agent/runAgent.js'
import type { HousePolicy } from './housePolicy.js'
import { createDraws, houseStep, seatOf } from './houseStep.js'
import { judgeSeat, whyOverTables } from './judgeSeat.js'

export type HouseOptions = AgentOptions & {
  policy: HousePolicy
  /** The dealer's and the keeper's addresses in this process's settings. */
  ownAddresses: readonly Address[]
}

/** Ten deals, each with ten hits and a stay. */
const MOST_GAS = 10n * 11n * 200_000n

/** `undefined` for a lobby that is open to all. */
async function readInvitation(db: Db, lobbyId: bigint, house: Address): Promise<boolean | undefined> {
  const invitees = await db.selectFrom('invitees').select('address').where('lobbyId', '=', lobbyId).execute()
  return invitees.length > 0 ? invitees.some(({ address }) => address === house) : undefined
}

/** How the House joins and plays. */
export function createHouse(
  options: Pick<HouseOptions, 'db' | 'chainId' | 'hub' | 'key' | 'policy' | 'ownAddresses'>,
): Agent {
  const { db, chainId, hub, key, policy, ownAddresses } = options
  const address = addressOf(key)
  const drawFor = createDraws(key, options)

  const isOurs = async (dealer: Address): Promise<boolean> =>
    ownAddresses.includes(dealer) || (await readKeyRoles(db, [dealer])).length > 0

  function moveFor(table: Table, step: Step): PushflipMove {
    const seat = seatOf(address, table)
    const ctx = { ...table, ledger: createLedger(), chainId, hub, blockNumber: 0n, timestamp: table.state.since }
    const move = chooseHouseMove(pushflip.view(ctx, { seat }), seat, drawFor(table.lobby.id, step))
    if (!move) throw new Error('The engine has no move for its seat')
    return move
  }

  return {
    role: 'HOUSE',
    address,
    policy,
    mostGas: MOST_GAS,
    entryData: '0x',
    stakeIn: (table) => table.state.seats[seatOf(address, table)]?.stake ?? 0n,
    async judge(table) {
      const judgement = judgeSeat(policy, address, table)
      if (!judgement || !((await readInvitation(db, table.lobby.id, address)) ?? !policy.invitedOnly)) return undefined
      const { dealer } = table.config
      // A dealer knows the deck, so its operator must have no seat to tell it to.
      const isRigged = !isLocalChain(chainId) && (await isOurs(dealer))
      return isRigged ? { reason: `The dealer ${dealer} has the same operator` } : judgement
    },
    whyFull: (wanted, open) => whyOverTables(policy, wanted, open),
    stepAt: ({ head }) => houseStep(address, head),
    actionFor: async (table, step) => pushflip.codecs.move.encode(moveFor(table, step)),
  }
}

/** One worker of the House, until `signal` aborts. */
export const runHouse = (options: HouseOptions, signal: AbortSignal): Promise<void> =>
  runAgent(options, createHouse(options), signal)
