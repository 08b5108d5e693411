import type { Hex } from 'viem'
import { type LobbyHeader, type TableSeat, type TableState, tableCodec } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import type { RunRow } from '../../engine/replay/seatRun.js'
import type { Context } from '../createContext.js'
import { engineOf } from '../engines/engineOf.js'
import { knownState } from '../engines/knownState.js'
import type { LobbyResolvers, RunResolvers } from '../generated/resolvers.js'
import { listRunEvents } from '../lists/createRunEventPager.js'
import { lobbyPage } from '../paging/memoryConnection.js'
import { refusal } from '../refusal.js'
import { isFinalLobby, isFinalPosition } from '../viewer/finality.js'
import { pastRuns } from '../viewer/pastAnswers.js'
import type { Lobby } from '../viewer/sources.js'

/** A seat as the chain has it, which needs no engine. */
export type LobbySeat = TableSeat & { lobby: Lobby; seat: number; fold: Hex; settledResult: Hex | null }

function decodeTable(lobby: LobbyHeader, state: Hex): TableState {
  try {
    return tableCodec.decode(state)
  } catch (error) {
    throw refusal('ENGINE_ERROR', `Lobby ${lobby.id} has no transcript game's state: ${describeError(error)}`)
  }
}

export const lobbyRunResolvers: LobbyResolvers = {
  async runs(lobby, _args, context) {
    const [game, engine, state] = await Promise.all([
      context.loaders.game.load(lobby.game),
      engineOf(lobby.game, context),
      knownState(lobby, context),
    ])
    if (!game.hasTranscripts && !engine?.transcript) return game.hasTranscripts === null ? null : []
    if (!state) return null
    const { seats, folds, results } = decodeTable(lobby, state)
    return seats.map((one, seat) => ({
      ...one,
      lobby,
      seat,
      fold: folds[seat] as Hex,
      settledResult: results[seat] ?? null,
    }))
  },
  async runEvents(lobby, args, context) {
    if (!lobby.past) return context.pagers.runEvents(lobby.id, args)
    const [list, wanted] = [listRunEvents(args), args.kind ? args.kind.trim().toUpperCase() : undefined]
    const events = (await pastRuns(lobby, context)).events.filter(
      ({ seat, kind }) => seat === (args.seat ?? seat) && (wanted === undefined || kind.toUpperCase() === wanted),
    )
    return lobbyPage(lobby.id, list, events, args)
  },
}

async function replayed({ lobby, seat }: LobbySeat, context: Context): Promise<RunRow | undefined> {
  const rows = lobby.past ? (await pastRuns(lobby, context)).rows : await context.loaders.runs.load(lobby.id)
  return rows.find((row) => row.seat === seat)
}

export const runResolvers: RunResolvers = {
  words: async ({ lobby, seat }, _args, { transcripts }) => [...((await transcripts(lobby))[seat]?.words ?? [])],
  packetsRun: async (seat, _args, context) => (await replayed(seat, context))?.packets ?? null,
  current: async (seat, _args, context) => (await replayed(seat, context))?.run ?? null,
  result: async (seat, _args, context) => (await replayed(seat, context))?.result ?? null,
  ending: async (seat, _args, context) => (await replayed(seat, context))?.ending ?? null,
  async final(seat, _args, context) {
    if (!(await isFinalLobby(seat.lobby, context))) return false
    // The replay may be ahead of the lobby.
    const row = await replayed(seat, context)
    return !row || row.position <= seat.lobby.position || isFinalPosition(row.position, context)
  },
  async score(seat, _args, context) {
    const row = await replayed(seat, context)
    return row ? Number(row.score) : null
  },
}
