import type { Address, Hex } from 'viem'
import type { ClaimQuoteRow } from '../../db/tables.js'
import { foldMatch, listClaims, type Match, type Wait } from '../../engine/index.js'
import { followRuns } from '../../engine/replay/followRuns.js'
import type { RunEvent, RunRow } from '../../engine/replay/seatRun.js'
import type { Context } from '../createContext.js'
import { ofMatch } from '../engines/askAboutLobby.js'
import { engineOf } from '../engines/engineOf.js'
import { shapes } from '../engines/shapes.js'
import type { Lobby } from './sources.js'

// What the observer and the replay keep only of the present. For a lobby of the past, its engine works it out again.

type Answerer<Answer> = (lobby: Lobby, context: Context) => Promise<Answer>

/** Each moment is an object of its own, made for one request. */
function oncePerMoment<Answer>(answer: Answerer<Answer>): Answerer<Answer> {
  const answers = new WeakMap<Lobby, Promise<Answer>>()
  return (lobby, context) => {
    const answered = answers.get(lobby) ?? answer(lobby, context)
    answers.set(lobby, answered)
    return answered
  }
}

export const pastWaits = oncePerMoment<Wait[] | null>((lobby, context) =>
  ofMatch(lobby, context, shapes.waits, (engine, { config, state }) =>
    engine.waits?.({ phase: lobby.phase, config, state }),
  ),
)

/** The claims that nobody had made yet, by claim id. Null without an engine. */
export const pastQuotes = oncePerMoment<ClaimQuoteRow[] | null>(async (lobby, context) => {
  if (lobby.mode !== 'CLAIMABLE' || lobby.held === 0n) return []
  const quotes = await ofMatch(lobby, context, shapes.quotes, (engine, match) =>
    listClaims(engine, match, lobby.past?.steps.at(-1)?.recipients),
  )
  const made = new Set<Hex | null>(lobby.past?.claims.map(({ claimId }) => claimId))
  return (
    quotes
      ?.filter(({ claimId, amount }) => amount > 0n && !made.has(claimId))
      .map((quote) => ({ ...quote, lobbyId: lobby.id, recipient: quote.recipient.toLowerCase() as Address }))
      .sort((a, b) => (a.claimId < b.claimId ? -1 : 1)) ?? null
  )
})

export const pastRuns = oncePerMoment<{ rows: RunRow[]; events: RunEvent[] }>(async (lobby, context) => {
  const [engine, status] = await Promise.all([engineOf(lobby.game, context), context.syncStatus()])
  if (!engine?.transcript || !status) return { rows: [], events: [] }
  const table = { chainId: Number(status.chainId), hub: status.hub, engine, rules: engine.transcript, isLogged: false }
  const events: RunEvent[] = []
  let match: Match | undefined
  for (const entry of lobby.past?.entries ?? []) {
    match = { ...match, ...foldMatch(match, entry) }
    events.push(...followRuns({ ...table, match }, entry).events)
  }
  return { rows: match?.runs?.flatMap((run) => (run.snapshot ? { ...run, ...run.snapshot } : [])) ?? [], events }
})
