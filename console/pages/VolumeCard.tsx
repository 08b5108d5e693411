import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { formatAmount, percentOf, sumOf } from '../format/formatAmount.js'
import { formatDay } from '../format/formatTime.js'
import { type DaysQuery, daysQuery, type UnitFragment } from '../generated/operations.js'
import { Amount } from '../ui/Amount.js'
import { Finality } from '../ui/Badge.js'
import { Card, Empty } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { type Column, Table } from '../ui/Table.js'

type Day = DaysQuery['dailyTotals']['nodes'][number]

const DAYS = 30
const DAY_SECONDS = 86_400

const columns: Column<Day>[] = [
  { name: 'Day (UTC)', cell: ({ day }) => <span class="time">{formatDay(day)}</span> },
  { name: 'Lobbies', kind: 'number', cell: ({ lobbyCount }) => lobbyCount },
  { name: 'Volume', kind: 'number', cell: ({ volume, token }) => <Amount value={volume} token={token} isBare /> },
  { name: 'Fees', kind: 'number', cell: ({ fees, token }) => <Amount value={fees} token={token} isBare /> },
]

type ChartProps = { name: string; field: 'volume' | 'fees'; days: Day[]; start: number; token: UnitFragment }

/** Fees are a few hundredths of the volume, so each has a scale of its own. */
function Chart({ name, field, days, start, token }: ChartProps): JSX.Element {
  const most = days.reduce((top, day) => (BigInt(day[field]) > top ? BigInt(day[field]) : top), 0n)
  const bars = Array.from({ length: DAYS }, (_, index) => {
    const at = start + index * DAY_SECONDS
    return { at, amount: days.find(({ day }) => Number(day) === at)?.[field] ?? '0' }
  })
  return (
    <figure class={`chart ${field}`}>
      <figcaption class="row">
        <strong>
          {name} <Amount value={sumOf(days.map((day) => day[field]))} token={token} />
        </strong>
        <span class="aside">best day {formatAmount(most, token.decimals)}</span>
      </figcaption>
      <div class="bars" role="img" aria-label={`${name} by day. The table below has the figures.`}>
        {bars.map(({ at, amount }) => (
          <span key={at} title={`${formatDay(at)}: ${formatAmount(amount, token.decimals)}`}>
            {amount !== '0' && <i style={{ height: `${percentOf(amount, most)}%` }} />}
          </span>
        ))}
      </div>
    </figure>
  )
}

function Days({ latest, all }: { latest: Day; all: Day[] }): JSX.Element {
  const start = Number(latest.day) - (DAYS - 1) * DAY_SECONDS
  const shared = { start, token: latest.token, days: all.filter(({ day }) => Number(day) >= start) }
  return (
    <>
      <Chart name="Volume" field="volume" {...shared} />
      <div>
        <Chart name="Fees" field="fees" {...shared} />
        <div class="row axis">
          <span>{formatDay(start)}</span>
          <span class="aside">{formatDay(latest.day)}</span>
        </div>
      </div>
      <Table name="Daily totals" columns={columns} rows={shared.days} keyOf={({ day }) => day} empty="" isLong />
    </>
  )
}

export function VolumeCard({
  token,
  game,
  at,
}: {
  token: UnitFragment
  game: string | null
  at: string | null
}): JSX.Element {
  const answer = useQuery(daysQuery, { token: token.address, game, to: at }, POLL_MS)
  const all = answer.data?.dailyTotals.nodes ?? []
  const [latest] = all
  return (
    <Card
      title={`Volume and fees, ${DAYS} days`}
      aside={latest && <Finality isFinal={all.every((day) => day.final)} />}
    >
      <Loaded answer={answer}>
        {() => (latest ? <Days latest={latest} all={all} /> : <Empty>No lobby has resolved yet.</Empty>)}
      </Loaded>
    </Card>
  )
}
