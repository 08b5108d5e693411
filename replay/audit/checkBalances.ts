import type { Address } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { readTokenBalance } from '../../chain/readTokenBalance.js'
import type { Owed } from '../../db/readOwed.js'
import type { Checkpoint } from './readCheckpoint.js'

/**
 * `surplus` is the hub's balance less what it owes. Below zero, the hub is short or the read models are wrong. Above
 * zero is no fault: anyone can send it tokens. Both are `null` for a token that does not report a balance.
 * With a `contract`, all of it is about the tournaments contract instead.
 */
export type Balance = Owed & { balance: bigint | null; surplus: bigint | null; contract?: Address }

/** One call for each token. */
export function checkBalances(
  rpc: Rpc,
  holder: Address,
  { owed, blockHash }: Pick<Checkpoint, 'owed' | 'blockHash'>,
): Promise<Balance[]> {
  return Promise.all(
    owed.map(async (row) => {
      const balance = (await readTokenBalance(rpc, { token: row.token, holder, at: blockHash })) ?? null
      return { ...row, balance, surplus: balance === null ? null : balance - row.toPlayers - row.fees }
    }),
  )
}

export async function checkTournamentBalances(rpc: Rpc, { tournaments, blockHash }: Checkpoint): Promise<Balance[]> {
  if (!tournaments) return []
  const { contract, owed } = tournaments
  return (await checkBalances(rpc, contract, { owed, blockHash })).map((balance) => ({ ...balance, contract }))
}

/** Names a balance among those of both contracts. */
export const subjectOf = ({ token, contract }: Balance): string => (contract ? `${token} of tournaments` : token)

export const holderOf = ({ contract }: Balance): string => (contract ? 'tournaments contract' : 'hub')

/** Whether the holder cannot be shown to hold what it owes in this token. */
export const isShort = ({ surplus, toPlayers, fees }: Balance): boolean => (surplus ?? -(toPlayers + fees)) < 0n

export const describeShortfall = (short: Balance): string =>
  `The ${holderOf(short)} holds ${short.balance ?? 'an unknown amount'} of ${short.token}, and owes ${short.toPlayers + short.fees}.`
