import type { Address } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { readTokenBalance } from '../../chain/readTokenBalance.js'
import type { Owed } from '../../db/readOwed.js'
import type { Checkpoint } from './readCheckpoint.js'

/**
 * `surplus` is the hub's balance less what it owes. Below zero, the hub is short or the read models are wrong. Above
 * zero is no fault: anyone can send it tokens. Both are `null` for a token that does not report a balance.
 */
export type Balance = Owed & { balance: bigint | null; surplus: bigint | null }

/** One call for each token. */
export function checkBalances(rpc: Rpc, hub: Address, { owed, blockHash }: Checkpoint): Promise<Balance[]> {
  return Promise.all(
    owed.map(async (row) => {
      const balance = (await readTokenBalance(rpc, { token: row.token, holder: hub, at: blockHash })) ?? null
      return { ...row, balance, surplus: balance === null ? null : balance - row.toPlayers - row.fees }
    }),
  )
}

/** Whether the hub cannot be shown to hold what it owes in this token. */
export const isShort = ({ surplus, toPlayers, fees }: Balance): boolean => (surplus ?? -(toPlayers + fees)) < 0n

export const describeShortfall = ({ token, balance, toPlayers, fees }: Balance): string =>
  `The hub holds ${balance ?? 'an unknown amount'} of ${token}, and owes ${toPlayers + fees}.`
