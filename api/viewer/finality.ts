import type { Context } from '../createContext.js'
import { findLastEvent } from '../loaders/findLastEvent.js'
import { perRequest } from '../perRequest.js'
import type { Lobby } from './sources.js'

export async function isFinalBlock(block: bigint, { syncStatus }: Context): Promise<boolean> {
  const finalized = (await syncStatus())?.finalizedBlock ?? null
  return finalized !== null && block <= finalized
}

/** The resolver of `final` for a row that names its block. */
export const inFinalBlock = (row: { blockNumber: bigint }, _args: unknown, context: Context): Promise<boolean> =>
  isFinalBlock(row.blockNumber, context)

export const isFinalLobby = (lobby: Lobby, context: Context): Promise<boolean> =>
  isFinalBlock((lobby.past ?? lobby).blockNumber, context)

const finalPosition = perRequest(async ({ db, syncStatus }): Promise<bigint> => {
  const finalized = (await syncStatus())?.finalizedBlock ?? null
  return finalized === null ? 0n : ((await findLastEvent(db, finalized))?.position ?? 0n)
})

/** For a row that names only its place in the log. */
export async function isFinalPosition(position: bigint | null, context: Context): Promise<boolean> {
  return position !== null && position <= (await finalPosition(context))
}
