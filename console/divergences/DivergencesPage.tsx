import type { JSX } from 'preact'
import { POLL_MS, useLive, useQuery } from '../api/useAnswer.js'
import { sentenceCase } from '../format/words.js'
import {
  allDivergencesQuery,
  choicesQuery,
  type DivergenceRowFragment,
  type DivergencesSubscription,
  divergencesSubscription,
  type ReplayDivergenceFilter,
} from '../generated/operations.js'
import { choiceOf, href, setParams, usePlace } from '../router.js'
import { TournamentLink } from '../tournaments/tournamentParts.js'
import { Badge } from '../ui/Badge.js'
import { Card, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { gameOptions, LobbyLink } from '../ui/lobbyParts.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { optionsOf, Select } from '../ui/Select.js'
import { type Column, Table } from '../ui/Table.js'
import { divergenceKinds } from './divergenceKinds.js'

const NEWEST = 100
const MAX_PATHS = 3

const shows = { newest: `Newest ${NEWEST}`, standing: 'Standing, oldest first', resolved: 'Resolved, oldest first' }

const pathOf = ({ lobbyId, position, kind }: DivergenceRowFragment): string =>
  `/divergences/${lobbyId}/${position}/${kind.toLowerCase()}`
const keyOf = (row: DivergenceRowFragment): string => `${pathOf(row)}/${row.seat}`

function fieldsOf({ diff }: DivergenceRowFragment): string {
  const paths = (diff as { path: string }[]).map(({ path }) => path)
  return (
    paths.slice(0, MAX_PATHS).join(', ') + (paths.length > MAX_PATHS ? ` and ${paths.length - MAX_PATHS} more` : '')
  )
}

export function Standing({ resolvedAt }: Pick<DivergenceRowFragment, 'resolvedAt'>): JSX.Element {
  return resolvedAt ? <Badge tone="good">Resolved</Badge> : <Badge tone="bad">Standing</Badge>
}

const columns: Column<DivergenceRowFragment>[] = [
  {
    name: 'Divergence',
    cell: (row) => (
      <a class="lobby" href={href(pathOf(row))}>
        {sentenceCase(row.kind)} {!row.tournamentId && `at step ${row.step}`}
      </a>
    ),
  },
  {
    name: 'Lobby',
    cell: ({ lobbyId, lobby, tournamentId }) =>
      tournamentId ? <TournamentLink id={tournamentId} /> : <LobbyLink id={lobbyId} game={lobby?.game} />,
  },
  { name: 'Fields that differ', kind: 'prose', cell: (row) => <code>{fieldsOf(row)}</code> },
  { name: 'Block', kind: 'number', cell: ({ blockNumber }) => blockNumber },
  { name: 'Status', cell: (row) => <Standing {...row} /> },
]

export function DivergenceTable({ rows }: { rows: DivergenceRowFragment[] }): JSX.Element {
  return <Table name="Divergences" columns={columns} rows={rows} keyOf={keyOf} empty="No divergence matches." />
}

/** An update has only the new ones, unless a reorg has made the earlier ones void. */
function addUp(
  last: DivergencesSubscription,
  { replayDivergences: next }: DivergencesSubscription,
): DivergencesSubscription {
  const all = [...(next.reorged ? [] : last.replayDivergences.divergences), ...next.divergences]
  const divergences = newestFirst([...new Map(all.map((row) => [keyOf(row), row])).values()]).slice(0, NEWEST)
  return { replayDivergences: { ...next, divergences } }
}

const newestFirst = (rows: DivergenceRowFragment[]): DivergenceRowFragment[] =>
  rows.toSorted((a, b) => Number(BigInt(b.position) - BigInt(a.position)))

function Newest({ where }: { where: ReplayDivergenceFilter }): JSX.Element {
  const answer = useLive(divergencesSubscription, { where }, addUp)
  return (
    <Loaded answer={answer}>
      {({ replayDivergences }) => <DivergenceTable rows={newestFirst(replayDivergences.divergences)} />}
    </Loaded>
  )
}

function Paged({ where }: { where: ReplayDivergenceFilter }): JSX.Element {
  const answer = useQuery(allDivergencesQuery, { where, after: useCursor() }, POLL_MS)
  return (
    <Loaded answer={answer}>
      {({ replayDivergences }) => (
        <>
          <DivergenceTable rows={replayDivergences.nodes} />
          <Pager page={replayDivergences} />
        </>
      )}
    </Loaded>
  )
}

export function DivergencesPage(): JSX.Element {
  const { params } = usePlace()
  const games = useQuery(choicesQuery, {}, POLL_MS).data?.games.nodes
  const show = choiceOf(params.get('show'), shows) ?? 'newest'
  const kind = choiceOf(params.get('kind'), divergenceKinds)
  const [game = '', lobbyId = ''] = ['game', 'lobby'].map((name) => params.get(name)?.trim().toLowerCase())
  const where = { kind, game: game || null, lobbyId: lobbyId || null }
  const choose = (name: string) => (value: string) => setParams({ [name]: value, after: null })
  const kinds = Object.keys(divergenceKinds).map((one) => [one, sentenceCase(one)] as const)
  return (
    <>
      <Heading title="Divergences" />
      <Card title="Where the chain and the replay disagree">
        <div class="filters">
          <Select label="Show" value={show} options={optionsOf(shows)} onChange={choose('show')} />
          <Select label="Kind" value={kind ?? ''} options={[['', 'All kinds'], ...kinds]} onChange={choose('kind')} />
          <Select label="Game" value={game} options={gameOptions(games)} onChange={choose('game')} />
          <div class="field">
            <label for="lobby">Lobby</label>
            <input
              id="lobby"
              inputMode="numeric"
              placeholder="Any"
              value={lobbyId}
              onInput={({ currentTarget }) => choose('lobby')(currentTarget.value.replace(/\D/g, ''))}
            />
          </div>
        </div>
        {show === 'newest' ? <Newest where={where} /> : <Paged where={{ ...where, resolved: show === 'resolved' }} />}
      </Card>
    </>
  )
}
