import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { type ProfileChangeKind, type ProfileQuery, profileQuery } from '../generated/operations.js'
import { href } from '../router.js'
import { Account } from '../ui/Account.js'
import { Badge, Finality, type Tone } from '../ui/Badge.js'
import { Card, Empty, Facts, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { LobbyLink, nameOfGame } from '../ui/lobbyParts.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { type Column, Table } from '../ui/Table.js'
import { Time } from '../ui/Time.js'
import { Whereabouts } from './profileColumns.js'
import { TournamentLink } from './tournamentParts.js'

type Profile = NonNullable<ProfileQuery['profile']>

const kinds: Record<ProfileChangeKind, [name: string, tone: Tone]> = {
  JOINED: ['Joined', 'plain'],
  SEEDED: ['Seeded', 'plain'],
  WON: ['Won', 'good'],
  DREW: ['Drew', 'info'],
  LOST: ['Lost', 'bad'],
  RETURNED: ['Went home', 'plain'],
}

const columns: Column<Profile['history']['edges'][number]>[] = [
  { name: 'What', cell: ({ node: { kind } }) => <Badge tone={kinds[kind][1]}>{kinds[kind][0]}</Badge> },
  { name: 'In', cell: ({ node }) => <TournamentLink id={node.tournamentId} /> },
  { name: 'Match', cell: ({ node }) => node.lobbyId && <LobbyLink id={node.lobbyId} /> },
  { name: 'Won–drawn–lost', cell: ({ node }) => `${node.wins}–${node.draws}–${node.losses}` },
  { name: 'When (UTC)', kind: 'prose', cell: ({ node }) => <Time at={node.timestamp} /> },
]

function Profile({ profile }: { profile: Profile }): JSX.Element {
  const { id, wins, draws, losses, tournamentsPlayed, history } = profile
  const details = {
    Player: <Account address={profile.address} nickname={profile.nickname} />,
    Now: <Whereabouts heldBy={profile.heldBy} />,
    'ERC-721 token': id,
    'Minted (UTC)': <Time at={profile.createdAt} />,
  }
  return (
    <>
      <Card title="Record" aside={<Finality isFinal={profile.final} />}>
        <Facts facts={{ Wins: wins, Draws: draws, Losses: losses, Tournaments: tournamentsPlayed }} isLarge />
      </Card>
      <Card title="Details">
        <Facts facts={details} />
      </Card>
      <Card title="History">
        <Table
          name="History"
          columns={columns}
          rows={history.edges}
          keyOf={({ cursor }) => cursor}
          empty="Nothing more."
        />
        <Pager page={history} />
      </Card>
    </>
  )
}

export function ProfilePage({ id }: { id: string }): JSX.Element {
  const answer = useQuery(profileQuery, { id, after: useCursor() }, POLL_MS)
  const profile = answer.data?.profile
  const title = profile ? `${profile.nickname} in ${nameOfGame(profile.game)}` : `Profile ${id}`
  const best = <a href={href('/profiles', { game: profile?.game.address })}>The best profiles</a>
  return (
    <>
      <Heading title={title} aside={best} />
      <Loaded answer={answer}>
        {() => (profile ? <Profile profile={profile} /> : <Empty>There is no profile {id}.</Empty>)}
      </Loaded>
    </>
  )
}
