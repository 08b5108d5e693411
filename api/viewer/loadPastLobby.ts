import DataLoader from 'dataloader'
import { sql } from 'kysely'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { readLobbyLogs } from '../../db/readLog.js'
import { isLobbyEntry } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import { fitsInt8 } from '../fitsInt8.js'
import { groupRows } from '../groupByLobby.js'
import { findLastEvent } from '../loaders/findLastEvent.js'
import { perRequest } from '../perRequest.js'
import { refusal } from '../refusal.js'
import { foldPast, throughStep } from './foldPast.js'
import { lobbyLimits } from './lobbyLimits.js'
import type { Lobby } from './sources.js'

type Moment = { atStep: number | null; atBlock: bigint | null }

/** Logs end where the read models do, so that no past is ahead of the present. */
const archive = perRequest(({ db, syncStatus }) => {
  const end = async (): Promise<bigint> => (await syncStatus())?.projectedCount ?? 0n
  return {
    left: lobbyLimits.pastEvents,
    lengths: new DataLoader(async (ids: readonly bigint[]) => {
      const { rows } = await sql<{ count: bigint }>`
        select (
          select count(*) from (
            select from events where lobby_id = wanted.id and position <= ${await end()}
            limit ${lobbyLimits.pastEvents + 1}
          ) counted
        ) from unnest(${ids}::int8[]) with ordinality wanted (id, place) order by place`.execute(db)
      return rows.map(({ count }) => Number(count))
    }),
    logs: new DataLoader(async (ids: readonly bigint[]) => {
      const entries = await readLobbyLogs(db, lobbiesIn(ids), await end())
      return groupRows(ids, entries.filter(isLobbyEntry), ({ event }) => event.lobbyId)
    }),
  }
})

function check({ atStep, atBlock }: Moment): void {
  if (atStep !== null && atBlock !== null) throw refusal('BAD_USER_INPUT', 'Give `atStep` or `atBlock`, and not both.')
  if ((atStep ?? 0) < 0) throw refusal('BAD_USER_INPUT', `\`atStep\` is ${atStep}. Steps count from 0.`)
  if ((atBlock ?? 0n) < 0n) throw refusal('BAD_USER_INPUT', `\`atBlock\` is ${atBlock}. Blocks count from 0.`)
}

/** A lobby as of a step or a block, folded from its own log. Null if there was no such moment. */
export async function loadPastLobby(id: bigint, moment: Moment, context: Context): Promise<Lobby | null> {
  check(moment)
  const { atStep, atBlock } = moment
  const status = await context.syncStatus()
  if (!status || !fitsInt8(id) || (atBlock !== null && atBlock > (status.indexedBlock ?? -1n))) return null

  const store = archive(context)
  const length = await store.lengths.load(id)
  if (length > store.left) {
    const message = `Its past lobbies have more than ${lobbyLimits.pastEvents} events. Ask about fewer moments.`
    throw refusal('LEDGER_TOO_LARGE', `The query is too large. ${message}`)
  }
  store.left -= length
  const log = await store.logs.load(id)

  const entries = atBlock === null ? throughStep(log, atStep ?? 0) : log.filter((one) => one.blockNumber <= atBlock)
  const last = entries.at(-1)
  if (!last) return null
  if (atBlock === null || atBlock === last.blockNumber)
    return foldPast(entries, { blockNumber: last.blockNumber, timestamp: last.event.timestamp })
  const time =
    atBlock === status.headBlock ? status.headTimestamp : (await findLastEvent(context.db, atBlock))?.timestamp
  return foldPast(entries, { blockNumber: atBlock, timestamp: time ?? last.event.timestamp })
}
