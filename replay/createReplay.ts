import { sql } from 'kysely'
import type { Address } from 'viem'
import type { HubIdentity } from '../db/bindDatabase.js'
import { bulkInsert, runStatements } from '../db/bulkInsert.js'
import type { Db } from '../db/connect.js'
import { createMatchCache } from '../db/createMatchCache.js'
import type { Change, LogReader } from '../db/followLog.js'
import { type LobbySelection, lobbiesIn } from '../db/lobbySelection.js'
import { notify } from '../db/notifications.js'
import { lobbiesBegunEarlier } from '../db/readLog.js'
import type { DivergenceRow, ReplayRow } from '../db/tables.js'
import { engineBuild, type GameEngine, isLive, isLobbyEntry, type LogEntry, type Match } from '../engine/index.js'
import { clearDeals, keepPending, writeDeals } from './deals/writeDeals.js'
import { gameOfOpening } from './gameOfOpening.js'
import { insertDivergences } from './insertDivergences.js'
import { type KnownStage, readStage } from './readStage.js'
import { type Batch, replayBatch } from './replayBatch.js'
import { replayTournaments } from './replayTournaments.js'
import { restoreMatches } from './restoreMatches.js'
import { type Revision, reviseRecord } from './reviseRecord.js'
import { readPreviewed, recheckPreviews } from './runs/recheckPreviews.js'
import { keepDiverged, writeRuns } from './runs/writeRuns.js'

export type ReplayOptions = HubIdentity & {
  db: Db
  engines: readonly GameEngine[]
  /** Told of what has been stored for new events, and not of what a refold finds again. */
  onStored?(news: {
    matches: readonly Match[]
    verdicts: readonly ReplayRow[]
    divergences: readonly DivergenceRow[]
  }): void
  onCured?(count: number, build: string): void
}

type Work = {
  stage: KnownStage
  entries: LogEntry[]
  /** The matches that `entries` go on from. */
  begun?: Map<bigint, Match>
  /** The lobbies whose whole history `entries` hold, and whose rows are replaced. */
  redone?: LobbySelection
  /** Events after this position are news. */
  newAfter?: bigint
}

/** Raise it with any change to what is checked: each database then replays its history by itself. */
const CHECKS_VERSION = 1

const upsertReplays = bulkInsert<ReplayRow>(
  'replays',
  { lobbyId: 'int8', position: 'int8', status: 'text', engineBuild: 'text' },
  ['lobbyId'],
)

/** Changes with all that decides which engine a game gets. */
function versionOf(engines: readonly GameEngine[]): string {
  const names = engines.map((engine) => [engineBuild(engine), ...(engine.contracts ?? []).toSorted()].join(':'))
  return [CHECKS_VERSION, ...names.sort()].join(' ')
}

/** A game that has not been asked for its rules has lobbies that are pending, and not without an engine. */
const mustWait = (stage: KnownStage, entries: readonly LogEntry[]): boolean =>
  entries.some(({ event }) => event.name === 'LobbyOpened' && !stage.knows(event.game))

/** The replay, as a reader of the log. Use one for a single term of its lease, as it remembers what it has stored. */
export function createReplay(options: ReplayOptions): LogReader {
  const { db, engines, onStored, onCured } = options
  // A match leaves the cache to be worked on, and returns only when that work is committed.
  const cache = createMatchCache<Match>()

  /** It adds to the batch what previews found, and the engine still disagrees with. */
  async function revise(
    { stage, entries }: Pick<Work, 'stage' | 'entries'>,
    lobbies: LobbySelection,
    batch: Batch,
  ): Promise<Revision> {
    const recorded = await readPreviewed(db, lobbies)
    const { repeated, fates } = recheckPreviews(stage, entries.filter(isLobbyEntry), recorded, batch.divergences)
    batch.divergences.push(...repeated)
    const revision = await reviseRecord(db, lobbies, batch, fates)
    for (const { lobbyId } of repeated) revision.standing.add(lobbyId)
    return revision
  }

  async function replay({ stage, entries, begun, redone, newAfter }: Work): Promise<Change> {
    const batch = replayBatch(stage, entries.filter(isLobbyEntry), begun)
    const revision = redone && (await revise({ stage, entries }, redone, batch))
    const matches = [...batch.matches.values()]
    for (const match of matches) match.hasDiverged ||= revision?.standing.has(match.header.id) ?? false
    const verdicts = matches.map(({ header, hasDiverged }): ReplayRow => {
      const build = stage.rulesOf(header.game)?.build ?? null
      const status = hasDiverged ? 'DIVERGED' : build ? 'VERIFIED' : 'NO_ENGINE'
      return { lobbyId: header.id, position: header.position, status, engineBuild: build }
    })
    const deals = matches.flatMap((match) => match.deals ?? [])
    const after = redone ? 0n : (newAfter ?? 0n)
    const statements = [
      upsertReplays(verdicts),
      insertDivergences(batch.divergences),
      writeRuns(matches, batch.runEvents, after),
      writeDeals(deals, after),
    ]
    // Previews and proofs are checked beside the replay, so only the database knows how they stand.
    const proved = new Set(deals.flatMap(({ lobbyId, proof }) => (proof ? lobbyId : [])))
    const unsure = verdicts.filter(
      ({ lobbyId, status }, index) => status === 'VERIFIED' && (matches[index]?.runs || proved.has(lobbyId)),
    )
    return {
      async write(tx) {
        if (redone)
          for (const table of ['replays', 'runs', 'runEvents'] as const)
            await tx.deleteFrom(table).where(redone('lobbyId')).execute()
        if (redone) await clearDeals(tx, redone, deals)
        await revision?.write(tx)
        await runStatements(tx, statements)
        const diverged = await keepDiverged(
          tx,
          unsure.map(({ lobbyId }) => lobbyId),
        )
        const pending = await keepPending(tx, [...proved])
        for (const verdict of unsure) {
          if (diverged.includes(verdict.lobbyId)) verdict.status = 'DIVERGED'
          else if (pending.includes(verdict.lobbyId)) verdict.status = 'PENDING'
        }
        if (deals.some(({ deckPosition }) => deckPosition !== null && deckPosition > after)) await notify(tx, 'deck')
      },
      committed() {
        for (const match of matches)
          if (isLive(match.header.phase) || match.header.held > 0n) cache.set(match.header.id, match)
        for (const [build, cured] of revision?.curedBy ?? []) onCured?.(cured.length, build)
        if (newAfter === undefined) return
        onStored?.({ matches, verdicts, divergences: batch.divergences.filter(({ position }) => position > newAfter) })
      },
    }
  }

  return {
    name: 'replay',
    version: versionOf(engines),
    tournaments: replayTournaments(options),

    upgrade: {
      isPossibleFrom: (version) => version.split(' ')[0] === String(CHECKS_VERSION),
      async outdatedAmong(lobbies) {
        const { rulesOf } = await readStage(options)
        const game = sql<Address>`(
          select ${gameOfOpening} from events where events.lobby_id = replays.lobby_id order by position limit 1)`
        const verdicts = db.selectFrom('replays').select(['lobbyId', 'engineBuild', game.as('game')])
        const rows = await verdicts.where(lobbies('lobbyId')).execute()
        return rows.filter((row) => row.engineBuild !== (rulesOf(row.game)?.build ?? null)).map((row) => row.lobbyId)
      },
    },

    async advance(entries, position) {
      const stage = await readStage(options)
      if (mustWait(stage, entries)) return undefined
      const begun = new Map<bigint, Match>()
      const missing: bigint[] = []
      for (const id of lobbiesBegunEarlier(entries)) {
        const match = cache.get(id)
        if (match) begun.set(id, match)
        else missing.push(id)
        cache.delete(id)
      }
      if (missing.length === 0) return replay({ stage, entries, begun, newAfter: position })

      const { matches, outdated, history } = await restoreMatches(db, stage, missing, position)
      return replay({
        stage,
        entries: [...history, ...entries],
        begun: new Map([...begun, ...matches]),
        redone: outdated.length > 0 ? lobbiesIn(outdated) : undefined,
        newAfter: position,
      })
    },

    async refold(lobbies, entries) {
      cache.clear()
      const stage = await readStage(options)
      return mustWait(stage, entries) ? undefined : replay({ stage, entries, redone: lobbies })
    },

    async touchedAfter(position, limit) {
      const rows = await db
        .selectFrom('replays')
        .select('lobbyId')
        .where('position', '>', position)
        .limit(limit)
        .execute()
      return rows.map(({ lobbyId }) => lobbyId)
    },
  }
}
