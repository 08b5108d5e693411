import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { describeFields, sentenceCase } from '../format/words.js'
import { type MatchFragment, type RunEventsQuery, runEventsQuery } from '../generated/operations.js'
import { setParams, usePlace } from '../router.js'
import { Card } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { Select } from '../ui/Select.js'
import { type Column, Table } from '../ui/Table.js'

type Edge = NonNullable<RunEventsQuery['lobby']>['runEvents']['edges'][number]

const columns: Column<Edge>[] = [
  { name: 'Seat', cell: ({ node: { seat } }) => <span class={`seat seat-${seat % 6}`}>{seat}</span> },
  { name: 'Packet', cell: ({ node }) => node.packet },
  { name: 'Event', cell: ({ node }) => <bdi>{sentenceCase(node.kind)}</bdi> },
  { name: 'Details', kind: 'prose', cell: ({ node }) => <bdi class="muted">{describeFields(node.fields)}</bdi> },
]

export function RunEventsCard({
  lobby,
  step,
  version,
}: {
  lobby: MatchFragment
  step: number | null
  version: string
}): JSX.Element {
  const seats = lobby.runs?.map(({ seat }) => seat) ?? []
  const asked = usePlace().params.get('seat')
  const seat = seats.find((one) => String(one) === asked)
  const variables = { id: lobby.id, step, seat, after: useCursor('events') }
  const answer = useQuery(
    runEventsQuery,
    variables,
    lobby.replay.status === 'PENDING' ? POLL_MS : undefined,
    version + lobby.replay.status,
  )
  const options = [['', 'All seats'] as const, ...seats.map((one) => [String(one), `Seat ${one}`] as const)]
  return (
    <Card
      title="Run events"
      aside={
        <Select
          label="Of"
          value={String(seat ?? '')}
          options={options}
          onChange={(value) => setParams({ seat: value, events: null })}
        />
      }
    >
      <Loaded answer={answer}>
        {({ lobby: found }) =>
          found && (
            <>
              <Table
                name="Run events"
                columns={columns}
                rows={found.runEvents.edges}
                keyOf={({ cursor }) => cursor}
                empty="No packet has been run yet."
                isLong
              />
              <Pager page={found.runEvents} param="events" />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}
