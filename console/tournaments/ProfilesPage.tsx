import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { counted } from '../format/words.js'
import { choicesQuery, type ProfileOrder, type ProfilesQuery, profilesQuery } from '../generated/operations.js'
import { choiceOf, href, setParams, usePlace } from '../router.js'
import { Card, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { gameOptions, nameOfGame } from '../ui/lobbyParts.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { optionsOf, Select } from '../ui/Select.js'
import { type Column, Table } from '../ui/Table.js'
import { recordColumns } from './profileColumns.js'
import { isDraw, ProfileLink } from './tournamentParts.js'

const orders: Record<ProfileOrder, string> = { WINS: 'Wins', TOURNAMENTS_PLAYED: 'Tournaments played' }

const columns: Column<ProfilesQuery['profiles']['nodes'][number]>[] = [
  {
    name: 'Player',
    kind: 'prose',
    cell: (profile) => (
      <>
        <span class="rank">{profile.rank}</span> <ProfileLink {...profile} profileId={profile.id} />
      </>
    ),
  },
  { name: 'Game', kind: 'prose', cell: ({ game }) => <bdi>{nameOfGame(game)}</bdi> },
  ...recordColumns,
]

export function ProfilesPage(): JSX.Element {
  const { params } = usePlace()
  const game = params.get('game')?.trim().toLowerCase() ?? ''
  const orderBy = choiceOf(params.get('order'), orders) ?? 'WINS'
  const games = useQuery(choicesQuery, {}, POLL_MS).data?.games.nodes.filter((one) => !isDraw(one))
  const answer = useQuery(profilesQuery, { game: game || null, orderBy, after: useCursor() }, POLL_MS)
  const choose = (name: string) => (value: string) => setParams({ [name]: value, after: null })
  return (
    <>
      <Heading title="Profiles" aside={<a href={href('/tournaments', { game })}>The tournaments</a>} />
      <Card title="Records in tournaments" aside={answer.data && counted(answer.data.profiles.totalCount, 'profile')}>
        <div class="filters">
          <Select label="Game" value={game} options={gameOptions(games)} onChange={choose('game')} />
          <Select label="Rank by" value={orderBy} options={optionsOf(orders)} onChange={choose('order')} />
        </div>
        <Loaded answer={answer}>
          {({ profiles }) => (
            <>
              <Table
                name="Profiles"
                columns={columns}
                rows={profiles.nodes}
                keyOf={({ id }) => id}
                empty="No profile matches. A player gets one by joining a tournament."
              />
              <Pager page={profiles} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  )
}
