import type { Address } from 'viem'
import { bulkInsert, runStatements } from '../db/bulkInsert.js'
import type { Change, TournamentReader } from '../db/followLog.js'
import { type LobbySelection, lobbiesIn } from '../db/lobbySelection.js'
import { readLobbyLogs } from '../db/readLog.js'
import { readTournamentHistories, readTournamentIds, type TournamentHistory } from '../db/readTournamentHistories.js'
import type { TournamentReplayRow } from '../db/tournamentTables.js'
import { type Divergence, isLobbyEntry, lobbiesToReplay, replayTournament } from '../engine/index.js'
import type { ReplayOptions } from './createReplay.js'
import { insertDivergences } from './insertDivergences.js'
import { readStage } from './readStage.js'
import type { Check } from './replayBatch.js'
import { reviseTournaments } from './reviseRecord.js'

type Work = {
  ids: readonly bigint[]
  upTo: bigint
  /** Events after this position are news, and those before it have been checked. Without it, all are checked. */
  after?: bigint
  /** The tournaments whose rows are replaced. */
  redone?: LobbySelection
}

const upsertVerdicts = bulkInsert<TournamentReplayRow>(
  'tournament_replays',
  { tournamentId: 'int8', position: 'int8', status: 'text', engineBuild: 'text' },
  ['tournamentId'],
)

function gameOf({ entries }: TournamentHistory): Address | undefined {
  const created = entries[0]?.event
  return created?.name === 'TournamentCreated' ? created.terms.game : undefined
}

/** The replay's part for tournaments. It reads the log and its own verdicts, and never the read models. */
export function replayTournaments(options: ReplayOptions): TournamentReader {
  const { db, onStored, onCured } = options

  async function readVerdicts(tournaments: LobbySelection): Promise<Map<bigint, TournamentReplayRow>> {
    const rows = await db.selectFrom('tournamentReplays').selectAll().where(tournaments('tournamentId')).execute()
    return new Map(rows.map((row) => [row.tournamentId, row]))
  }

  async function replay({ ids, upTo, after, redone }: Work): Promise<Change | undefined> {
    const stage = await readStage(options)
    const earlier = after === undefined ? undefined : await readVerdicts(lobbiesIn(ids))
    const verdicts: TournamentReplayRow[] = []
    const divergences: Divergence[] = []
    const checks = new Map<bigint, Check>()
    const checkedWhole: bigint[] = []

    for (const history of await readTournamentHistories(db, ids, upTo)) {
      const { id, entries, brought } = history
      const game = gameOf(history)
      if (!game) continue
      if (!stage.knows(game)) return undefined
      const build = stage.rulesOf(game)?.build ?? null
      // What another engine checked is checked again, or its verdict would pass for this one's.
      const known = earlier?.get(id)?.engineBuild === build ? earlier.get(id) : undefined
      const from = known?.position ?? 0n
      const lobbies = lobbiesIn(lobbiesToReplay(entries, from))
      const lobbyEntries = (await readLobbyLogs(db, lobbies, upTo)).filter(isLobbyEntry)
      const found = replayTournament(stage, { entries, lobbyEntries, brought, after: from })

      divergences.push(...found.divergences)
      if (!known) checkedWhole.push(id)
      for (const { position } of entries) checks.set(position, { id, build, isCompared: found.quoted.has(position) })
      const status = found.divergences.length > 0 || known?.status === 'DIVERGED' ? 'DIVERGED' : 'VERIFIED'
      verdicts.push({ tournamentId: id, position: entries.at(-1)?.position ?? 0n, status, engineBuild: build })
    }

    const revision = await reviseTournaments(db, redone ?? lobbiesIn(checkedWhole), divergences, checks)
    for (const verdict of verdicts) if (revision.standing.has(verdict.tournamentId)) verdict.status = 'DIVERGED'
    return {
      async write(tx) {
        if (redone) await tx.deleteFrom('tournamentReplays').where(redone('tournamentId')).execute()
        await revision.write(tx)
        await runStatements(tx, [upsertVerdicts(verdicts), insertDivergences(divergences)])
      },
      committed() {
        for (const [build, cured] of revision.curedBy) onCured?.(cured.length, build)
        const news = after === undefined ? [] : divergences.filter(({ position }) => position > after)
        if (news.length > 0) onStored?.({ matches: [], verdicts: [], divergences: news })
      },
    }
  }

  return {
    advance: (ids, after, upTo) => replay({ ids, after, upTo }),

    refold: async (redone, upTo) => replay({ ids: await readTournamentIds(db, redone, upTo), upTo, redone }),

    async touchedAfter(position, limit) {
      const touched = db.selectFrom('tournamentReplays').select('tournamentId').where('position', '>', position)
      return (await touched.limit(limit).execute()).map(({ tournamentId }) => tournamentId)
    },

    async outdatedAmong(tournaments, upTo) {
      const { rulesOf } = await readStage(options)
      const verdicts = await readVerdicts(tournaments)
      const outdated = (await readTournamentHistories(db, [...verdicts.keys()], upTo)).filter((history) => {
        const game = gameOf(history)
        return verdicts.get(history.id)?.engineBuild !== ((game && rulesOf(game)?.build) ?? null)
      })
      return outdated.map(({ id }) => id)
    },
  }
}
