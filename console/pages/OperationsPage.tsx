import type { JSX } from 'preact'
import { type Loading, POLL_MS, useQuery } from '../api/useAnswer.js'
import { sentenceCase } from '../format/words.js'
import { dutiesQuery, failuresQuery, type HealthQuery, type StuckQuery, stuckQuery } from '../generated/operations.js'
import { Amount } from '../ui/Amount.js'
import { Badge } from '../ui/Badge.js'
import { Card, Empty, Heading } from '../ui/Card.js'
import { DutyTable } from '../ui/DutyTable.js'
import { Loaded } from '../ui/Loaded.js'
import { LobbyLink } from '../ui/lobbyParts.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { type Column, Table } from '../ui/Table.js'
import { Time } from '../ui/Time.js'
import { HealthCards } from './HealthCards.js'

const stuckColumns: Column<StuckQuery['lobbies']['nodes'][number]>[] = [
  { name: 'Lobby', cell: ({ id, game }) => <LobbyLink id={id} game={game} /> },
  { name: 'Cause', cell: ({ stuck }) => stuck && <Badge tone="bad">{sentenceCase(stuck.kind)}</Badge> },
  { name: 'Why', kind: 'prose', cell: ({ stuck }) => <bdi>{stuck?.reason}</bdi> },
  { name: 'Held', kind: 'number', cell: ({ held, token }) => <Amount value={held} token={token} /> },
  { name: 'Since (UTC)', kind: 'number', cell: ({ stuck }) => stuck && <Time at={stuck.since} /> },
]

function StuckPots(): JSX.Element {
  const answer = useQuery(stuckQuery, { after: useCursor('stuck') }, POLL_MS)
  const totals = answer.data?.stuckTotals.nodes.map(({ token, held }) => (
    <Badge key={token.address} tone="bad">
      <Amount value={held} token={token} /> held
    </Badge>
  ))
  return (
    <Card title="Stuck pots" aside={totals}>
      <Loaded answer={answer}>
        {({ lobbies }) => (
          <>
            <Table
              name="Stuck pots"
              columns={stuckColumns}
              rows={lobbies.nodes}
              keyOf={({ id }) => id}
              empty="No pot is stuck."
            />
            <Pager page={lobbies} param="stuck" />
          </>
        )}
      </Loaded>
    </Card>
  )
}

function Failures(): JSX.Element {
  const answer = useQuery(failuresQuery, { after: useCursor('failures') }, POLL_MS)
  const empty = 'No duty needs a look.'
  return (
    <Card title="Failures" aside="Still due, or of the last 24 hours">
      <Loaded answer={answer}>
        {({ keeper }) =>
          keeper ? (
            <DutyTable name="Failures" page={keeper.failures} param="failures" empty={empty} />
          ) : (
            <Empty>{empty}</Empty>
          )
        }
      </Loaded>
    </Card>
  )
}

function RecentDuties(): JSX.Element {
  const answer = useQuery(dutiesQuery, { after: useCursor('duties') }, POLL_MS)
  return (
    <Card title="Recent duties">
      <Loaded answer={answer}>
        {({ duties }) => (
          <DutyTable name="Recent duties" page={duties} param="duties" empty="Nothing has fallen due yet." />
        )}
      </Loaded>
    </Card>
  )
}

export function OperationsPage({ health }: { health: Loading<HealthQuery> }): JSX.Element {
  return (
    <>
      <Heading title="Operations" />
      <Loaded answer={health}>{(data) => <HealthCards health={data} />}</Loaded>
      <StuckPots />
      <Failures />
      <RecentDuties />
    </>
  )
}
