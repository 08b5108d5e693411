import type { JSX } from 'preact'
import { counted } from '../format/words.js'
import type { LobbyRowFragment } from '../generated/operations.js'
import { isDraw, TournamentLink } from '../tournaments/tournamentParts.js'
import { Amount } from './Amount.js'
import { Badge } from './Badge.js'
import { LobbyLink, Phase, Verdict } from './lobbyParts.js'
import { type Column, Table } from './Table.js'
import { Ago, Countdown } from './Time.js'

const MAX_DOTS = 8

function Seats({ lobby: { game, seats, seatsToAct, participantCount } }: { lobby: LobbyRowFragment }): JSX.Element {
  if (isDraw(game)) return <span class="muted">None</span>
  if (!seats?.length) return <span>{counted(participantCount, 'player')}</span>
  return (
    <span class="seats">
      {seats.length <= MAX_DOTS &&
        seats.map((player, seat) => (
          <i key={seat} class={seatsToAct?.includes(seat) ? 'acts' : player ? 'taken' : ''} />
        ))}
      {seats.filter(Boolean).length} of {seats.length}
    </span>
  )
}

const columns: Column<LobbyRowFragment>[] = [
  { name: 'Lobby', cell: ({ id, game }) => <LobbyLink id={id} game={game} /> },
  {
    name: 'Phase',
    cell: ({ phase, stuck, inviteOnly, game, tournamentMatch }) => (
      <>
        <Phase phase={phase} /> {stuck && <Badge tone="bad">Stuck</Badge>}{' '}
        {tournamentMatch && <TournamentLink id={tournamentMatch.tournamentId} />}
        {inviteOnly && !tournamentMatch && !isDraw(game) && <Badge>Invited only</Badge>}
      </>
    ),
  },
  { name: 'Seats', cell: (lobby) => <Seats lobby={lobby} /> },
  {
    name: 'Stake',
    kind: 'number',
    cell: ({ entryStake, token }) =>
      entryStake === '0' ? <span class="muted">None</span> : entryStake && <Amount value={entryStake} token={token} />,
  },
  { name: 'Pot', kind: 'number', cell: ({ pot, token }) => <Amount value={pot} token={token} /> },
  { name: 'Deadline', kind: 'number', cell: ({ nextDeadline }) => nextDeadline && <Countdown to={nextDeadline} /> },
  { name: 'Changed', kind: 'number', cell: ({ changedAt }) => <Ago at={changedAt} /> },
  { name: 'Replay', cell: ({ replay }) => <Verdict status={replay.status} /> },
]

export function LobbyTable(props: { name: string; rows: readonly LobbyRowFragment[]; empty: string }): JSX.Element {
  return (
    <div class="lobbies">
      <Table {...props} columns={columns} keyOf={({ id }) => id} />
    </div>
  )
}
