import { type RawBuilder, sql } from 'kysely'
import type { Db } from '../db/connect.js'
import type { LobbySelection } from '../db/lobbySelection.js'
import type { Divergence } from '../engine/index.js'
import type { Batch, Check } from './replayBatch.js'
import type { PreviewFate } from './runs/recheckPreviews.js'

type Key = Pick<Divergence, 'position' | 'kind'>
/** `id` is its lobby's, or its tournament's if it is a tournament's. */
type Recorded = Key & Pick<Divergence, 'engineBuild'> & { id: bigint; resolvedAt: Date | null }
type Fate = 'drop' | 'keep' | 'cure'

export type Revision = {
  /** The lobbies or tournaments with an open divergence that this replay could neither repeat nor cure. */
  standing: Set<bigint>
  curedBy: Map<string, Key[]>
  /** Leaves room for all that the replay found, to be inserted as open. */
  write(tx: Db): Promise<void>
}

/** What becomes of a recorded divergence that a replay of its lobby did not find. */
function fateOf(row: Recorded, check: Check | undefined): Fate {
  const isCut = check?.id !== row.id
  if (isCut) return 'drop'
  // No engine has a say in whether a proof holds.
  if (row.resolvedAt || row.kind === 'PROOF') return 'keep'
  // An engine does not cure its own finding: the checks have changed, or the row was wrong.
  if (check.build === row.engineBuild) return 'drop'
  return check.isCompared ? 'cure' : 'keep'
}

/** The same for a preview's, which the check of its event says nothing about. */
function previewFateOf(row: Recorded, check: Check | undefined, fate: PreviewFate | undefined): Fate {
  if (fate === 'cut') return 'drop'
  return fate === 'agrees' ? fateOf(row, check && { ...check, isCompared: true }) : 'keep'
}

const keyOf = ({ position, kind }: Key): string => `${position} ${kind}`

function among(keys: readonly Key[]): RawBuilder<boolean> {
  const [positions, kinds] = [keys.map(({ position }) => position), keys.map(({ kind }) => kind)]
  return sql`(position, kind) in (select * from unnest(${positions}::bigint[], ${kinds}::text[]))`
}

/** Holds the divergences on record for some lobbies against a replay of their whole history. */
export async function reviseRecord(
  db: Db,
  lobbies: LobbySelection,
  { divergences, checks }: Batch,
  previews: ReadonlyMap<bigint, PreviewFate>,
): Promise<Revision> {
  const recorded = await db
    .selectFrom('replayDivergences')
    .select(['position', 'kind', 'lobbyId as id', 'engineBuild', 'resolvedAt'])
    .where(lobbies('lobbyId'))
    .where('tournamentId', 'is', null)
    .execute()
  return revise(recorded, divergences, checks, (row, check) =>
    row.kind === 'PREVIEW' ? previewFateOf(row, check, previews.get(row.position)) : fateOf(row, check),
  )
}

/** The same for some tournaments. Only a result that rests on an engine's quotes names one, and can be cured. */
export async function reviseTournaments(
  db: Db,
  tournaments: LobbySelection,
  divergences: readonly Divergence[],
  checks: ReadonlyMap<bigint, Check>,
): Promise<Revision> {
  const { rows } = await sql<Recorded>`
    select position, kind, tournament_id as id, engine_build, resolved_at
    from replay_divergences where ${tournaments('tournament_id')}`.execute(db)
  return revise(rows, divergences, checks, (row, check) => (row.engineBuild === null ? 'drop' : fateOf(row, check)))
}

function revise(
  recorded: readonly Recorded[],
  divergences: readonly Divergence[],
  checks: ReadonlyMap<bigint, Check>,
  fateOfUnfound: (row: Recorded, check: Check | undefined) => Fate,
): Revision {
  const found = new Set(divergences.map(keyOf))
  const dropped: Key[] = []
  const standing = new Set<bigint>()
  const curedBy = new Map<string, Key[]>()
  for (const row of recorded) {
    const check = checks.get(row.position)
    const fate = found.has(keyOf(row)) ? 'drop' : fateOfUnfound(row, check)
    if (fate === 'drop') dropped.push(row)
    else if (fate === 'cure' && check?.build) {
      const cured = curedBy.get(check.build) ?? []
      curedBy.set(check.build, cured)
      cured.push(row)
    } else if (!row.resolvedAt) standing.add(row.id)
  }

  async function write(tx: Db): Promise<void> {
    if (dropped.length > 0) await tx.deleteFrom('replayDivergences').where(among(dropped)).execute()
    for (const [resolvedBy, cured] of curedBy) {
      await tx
        .updateTable('replayDivergences')
        .set({ resolvedAt: sql`now()`, resolvedBy })
        .where(among(cured))
        .execute()
    }
  }
  return { standing, curedBy, write }
}
