import DataLoader from 'dataloader'
import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import { type LobbyHeader, readTranscripts, type Transcript, type TranscriptStep } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { groupRows } from '../groupByLobby.js'
import { limits } from '../limits/limits.js'
import { refusal } from '../refusal.js'

export type TranscriptLoader = (lobby: LobbyHeader) => Promise<readonly Transcript[]>

/** Only a lobby's last step has `gameState`. */
type Row = TranscriptStep & { place: bigint; gameState: Hex | null }

async function loadSteps(db: Db, lobbies: readonly LobbyHeader[]): Promise<Row[][]> {
  const [ids, lasts] = [lobbies.map(({ id }) => id), lobbies.map(({ step }) => step)]
  const { rows } = await sql<Row>`
    select place, step, kind, data, case when step = last_step then game_state end as game_state
    from unnest(${ids}::int8[], ${lasts}::int4[]) with ordinality wanted (id, last_step, place)
    join steps on lobby_id = wanted.id and step <= last_step order by place, step`.execute(db)
  const places = lobbies.map((_, index) => BigInt(index + 1))
  return groupRows(places, rows, ({ place }) => place)
}

/** Each seat's transcript, as of the very state that a lobby was read in. For one request, whose allowance it keeps. */
export function createTranscriptLoader(db: Db): TranscriptLoader {
  const batches = new DataLoader((lobbies: readonly LobbyHeader[]) => loadSteps(db, lobbies), { cache: false })
  const loaded = new Map<string, Promise<readonly Transcript[]>>()
  let left = limits.transcriptSteps

  async function load(lobby: LobbyHeader): Promise<readonly Transcript[]> {
    if (lobby.step > left) {
      const message = `Its transcripts have more than ${limits.transcriptSteps} steps. Ask about fewer lobbies.`
      throw refusal('LEDGER_TOO_LARGE', `The query is too large. ${message}`)
    }
    left -= lobby.step
    const steps = lobby.step > 0 ? await batches.load(lobby) : []
    // The state holds every fold, so steps that end in it are the ones that led to it.
    if (steps.length !== lobby.step || (lobby.step > 0 && steps.at(-1)?.gameState !== lobby.gameState))
      throw refusal('LOBBY_CHANGED', `The stored steps of lobby ${lobby.id} do not match it. Ask again.`)
    try {
      return readTranscripts(steps, lobby.participantCount)
    } catch (error) {
      throw refusal('ENGINE_ERROR', `The steps of lobby ${lobby.id} are no transcripts: ${describeError(error)}`)
    }
  }

  return (lobby) => {
    const key = `${lobby.id}:${lobby.stateDigest}`
    const transcripts = loaded.get(key) ?? load(lobby)
    loaded.set(key, transcripts)
    return transcripts
  }
}
