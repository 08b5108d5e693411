import DataLoader from 'dataloader'
import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { isLive } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import { perRequest } from '../perRequest.js'
import { accountOf } from '../viewer/loadAccounts.js'
import { isUsable, observationOf, settlementOf } from '../viewer/lobbyState.js'
import { pastQuotes } from '../viewer/pastAnswers.js'
import type { Viewer } from '../viewer/sources.js'
import { owedTo } from './playerLists.js'
import type { Collectable } from './sources.js'

type Owed = Pick<Collectable, 'kind' | 'amount' | 'claimId' | 'endBlock'>

/** One account's part of one lobby's `collectables`. */
async function loadOwed(db: Db, viewers: readonly Viewer[]): Promise<Owed[][]> {
  const [addresses, ids] = [viewers.map(({ address }) => address), viewers.map(({ lobby }) => lobby.id)]
  const { rows } = await sql<Owed & { place: bigint }>`
    select place, kind, amount, claim_id, end_block
    from unnest(${addresses}::citext[], ${ids}::int8[]) with ordinality viewer (address, id, place), lateral (
      select * from (${owedTo(sql`viewer.address`)}) as owed where lobby_id = viewer.id offset 0
    ) as owed
    order by place, claim_id desc`.execute(db)
  const lists = viewers.map((): Owed[] => [])
  for (const row of rows) lists[Number(row.place) - 1]?.push(row)
  return lists
}

const loader = perRequest(
  ({ db }) =>
    new DataLoader((viewers: readonly Viewer[]) => loadOwed(db, viewers), {
      cacheKeyFn: ({ lobby, address }) => `${lobby.id}:${address}`,
    }),
)

async function owedNow(viewer: Viewer, context: Context): Promise<Owed[] | undefined> {
  const { lobby } = viewer
  if (lobby.mode === 'CLAIMABLE' && !isUsable(await observationOf(lobby, context))) return undefined
  return loader(context).load(viewer)
}

async function owedThen(viewer: Viewer, context: Context): Promise<Owed[] | undefined> {
  const { lobby, address } = viewer
  const settlement = await settlementOf(lobby, context)
  if (!settlement) {
    const { stake, refunded } = await accountOf(viewer, context)
    const cancel = lobby.past?.entries.find(({ event }) => event.name === 'LobbyCancelled')
    if (!cancel || refunded || stake === 0n) return []
    return [{ kind: 'REFUND', amount: stake, claimId: '0x', endBlock: cancel.blockNumber }]
  }
  const endBlock = settlement.blockNumber
  if (settlement.mode === 'IMMEDIATE') {
    return settlement.winner === address ? [{ kind: 'PAYOUT', amount: lobby.held, claimId: '0x', endBlock }] : []
  }
  return (await pastQuotes(lobby, context))
    ?.filter(({ recipient, amount }) => recipient === address && amount <= lobby.held)
    .map(({ amount, claimId }): Owed => ({ kind: 'CLAIM', amount, claimId, endBlock }))
    .reverse()
}

/** What an account can collect from one lobby. `null` if only the game or its engine could tell, and it has not. */
export async function viewerCollectables(viewer: Viewer, context: Context): Promise<Collectable[] | null> {
  const { lobby, address } = viewer
  if (lobby.held === 0n || isLive(lobby.phase)) return []
  const owed = await (lobby.past ? owedThen : owedNow)(viewer, context)
  return owed?.map((one) => ({ ...one, lobbyId: lobby.id, lobby, token: lobby.token, recipient: address })) ?? null
}
