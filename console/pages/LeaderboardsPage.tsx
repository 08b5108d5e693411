import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import {
  type ChoicesQuery,
  choicesQuery,
  type LeaderboardQuery,
  leaderboardQuery,
  type Period,
  type StandingOrder,
  type UnitFragment,
} from '../generated/operations.js'
import { choiceOf, href, setParams, usePlace } from '../router.js'
import { Account } from '../ui/Account.js'
import { Amount, symbolOf } from '../ui/Amount.js'
import { Finality } from '../ui/Badge.js'
import { Card, Empty, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { gameOptions } from '../ui/lobbyParts.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { optionsOf, Select } from '../ui/Select.js'
import { type Column, Table } from '../ui/Table.js'
import { VolumeCard } from './VolumeCard.js'

const periods: Record<Period, string> = { ALL_TIME: 'All time', MONTH: 'Month', WEEK: 'Week', DAY: 'Day' }
const orders: Record<StandingOrder, string> = { NET: 'Net winnings', WINS: 'Wins', STAKED: 'Stakes' }

const columnsFor = (token: UnitFragment): Column<LeaderboardQuery['leaderboard']['nodes'][number]>[] => [
  {
    name: 'Player',
    kind: 'prose',
    cell: ({ rank, player }) => (
      <>
        <span class="rank">{rank}</span> <Account {...player} />
      </>
    ),
  },
  { name: 'Wins', kind: 'number', cell: ({ wins, played }) => `${wins} of ${played}` },
  { name: 'Staked', kind: 'number', cell: ({ staked }) => <Amount value={staked} token={token} isBare /> },
  { name: 'Won', kind: 'number', cell: ({ won }) => <Amount value={won} token={token} isBare /> },
  { name: 'Net', kind: 'number', cell: ({ net }) => <Amount value={net} token={token} isBare isSigned /> },
]

type Scope = { token: UnitFragment; game: string | null; at: string | null }

function Standings({
  token,
  game,
  at,
  period,
  orderBy,
}: Scope & { period: Period; orderBy: StandingOrder }): JSX.Element {
  const answer = useQuery(
    leaderboardQuery,
    { token: token.address, game, at, period, orderBy, after: useCursor() },
    POLL_MS,
  )
  const rows = answer.data?.leaderboard.nodes ?? []
  return (
    <Card
      title={`Standings in ${symbolOf(token)}`}
      aside={rows.length > 0 && <Finality isFinal={rows.every((row) => row.final)} />}
    >
      <Loaded answer={answer}>
        {({ leaderboard }) => (
          <>
            <Table
              name="Standings"
              columns={columnsFor(token)}
              rows={rows}
              keyOf={({ player }) => player.address}
              empty="No lobby resolved in this period."
            />
            <Pager page={leaderboard} />
          </>
        )}
      </Loaded>
    </Card>
  )
}

function Leaderboards({ choices: { games, tokens } }: { choices: ChoicesQuery }): JSX.Element {
  const { params } = usePlace()
  const [game = '', asked = '', date = ''] = ['game', 'token', 'date'].map((name) =>
    params.get(name)?.trim().toLowerCase(),
  )
  const address = asked || tokens.nodes[0]?.address
  if (!address) return <Empty>The hub has listed no token yet.</Empty>
  const token = tokens.nodes.find((one) => one.address === address) ?? { address, symbol: null, decimals: null }
  const period = choiceOf(params.get('period'), periods) ?? 'ALL_TIME'
  const orderBy = choiceOf(params.get('order'), orders) ?? 'NET'
  const dayStart = Date.parse(`${date}T00:00:00Z`) / 1000
  const scope = { token, game: game || null, at: period !== 'ALL_TIME' && dayStart >= 0 ? String(dayStart) : null }
  const choose = (name: string) => (value: string) => setParams({ [name]: value, after: null })
  const tokenOptions = tokens.nodes.map((one) => [one.address, symbolOf(one)] as const)
  return (
    <>
      <div class="filters">
        <Select label="Token" value={address} options={tokenOptions} onChange={choose('token')} />
        <Select label="Game" value={game} options={gameOptions(games.nodes)} onChange={choose('game')} />
        <Select label="Rank by" value={orderBy} options={optionsOf(orders)} onChange={choose('order')} />
        <Select label="Period" value={period} options={optionsOf(periods)} onChange={choose('period')} />
        {period !== 'ALL_TIME' && (
          <div class="field">
            <label for="date">Of (UTC; today if empty)</label>
            <input
              id="date"
              type="date"
              defaultValue={date}
              onChange={(event) => choose('date')(event.currentTarget.value)}
            />
          </div>
        )}
      </div>
      <div class="columns">
        {/* One token's amounts must never be shown, while they load, with another's decimals. */}
        <Standings key={address} {...scope} period={period} orderBy={orderBy} />
        <VolumeCard {...scope} />
      </div>
    </>
  )
}

export function LeaderboardsPage(): JSX.Element {
  const choices = useQuery(choicesQuery, {}, POLL_MS)
  return (
    <>
      <Heading title="Leaderboards" aside={<a href={href('/profiles')}>The best profiles in tournaments</a>} />
      <Loaded answer={choices}>{(data) => <Leaderboards choices={data} />}</Loaded>
    </>
  )
}
