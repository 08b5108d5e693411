import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { type ProfileRowFragment, playerTournamentsQuery } from '../generated/operations.js'
import { href } from '../router.js'
import { Card } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { nameOfGame } from '../ui/lobbyParts.js'
import { useCursor } from '../ui/Pager.js'
import { type Column, Table } from '../ui/Table.js'
import { recordColumns } from './profileColumns.js'
import { TournamentTable } from './TournamentTable.js'

const columns: Column<ProfileRowFragment>[] = [
  {
    name: 'Profile',
    kind: 'prose',
    cell: ({ id, game }) => (
      <a class="lobby" href={href(`/profiles/${id}`)}>
        <bdi>{nameOfGame(game)}</bdi> profile
      </a>
    ),
  },
  ...recordColumns,
]

/** Nothing, for a player who has never joined one. */
export function PlayerTournaments({ address }: { address: string }): JSX.Element | null {
  const answer = useQuery(playerTournamentsQuery, { address, after: useCursor('tournaments') }, POLL_MS)
  if (!answer.error && !answer.data?.player.profiles.nodes.length) return null
  return (
    <Loaded answer={answer}>
      {({ player: { profiles, tournaments } }) => (
        <>
          <Card title="Profiles">
            <Table name="Profiles" columns={columns} rows={profiles.nodes} keyOf={({ id }) => id} empty="None." />
          </Card>
          <Card title="Tournaments" aside="Entry fees and prizes are not in the record above">
            <TournamentTable page={tournaments} param="tournaments" empty="Nothing more." />
          </Card>
        </>
      )}
    </Loaded>
  )
}
