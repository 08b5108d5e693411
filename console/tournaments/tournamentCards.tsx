import type { JSX } from 'preact'
import { formatAmount } from '../format/formatAmount.js'
import { formatDuration } from '../format/formatTime.js'
import type { EntrantFragment, TournamentFragment } from '../generated/operations.js'
import { Account, Hex } from '../ui/Account.js'
import { Amount } from '../ui/Amount.js'
import { Badge, Finality } from '../ui/Badge.js'
import { Card, Facts } from '../ui/Card.js'
import { LobbyLink } from '../ui/lobbyParts.js'
import { type Column, Table } from '../ui/Table.js'
import { Time } from '../ui/Time.js'
import { nameOfRound } from './layOutBracket.js'
import { ProfileLink } from './tournamentParts.js'

type Props = { tournament: TournamentFragment }

function fateOf({ outInRound, wasAbsent, place }: EntrantFragment, { status, roundCount }: TournamentFragment): string {
  if (place === 1) return 'Winner'
  if (status === 'OPEN') return 'Joined'
  if (outInRound === null) return status === 'CALLED_OFF' ? 'Called off' : 'Still in'
  const round = nameOfRound(outInRound, roundCount).toLowerCase()
  return `${wasAbsent ? 'Absent from' : 'Out in'} ${round.startsWith('round') ? round : `the ${round}`}`
}

function standingColumns(tournament: TournamentFragment): Column<EntrantFragment>[] {
  const { status, token } = tournament
  return [
    {
      name: 'Player',
      kind: 'prose',
      cell: (entrant) => (
        <>
          {entrant.place && <span class="rank">{entrant.place}</span>} <ProfileLink {...entrant} />
        </>
      ),
    },
    { name: 'Seed', kind: 'number', cell: ({ seed }) => seed },
    { name: 'Profile', cell: ({ isHome }) => (isHome ? 'Home' : 'In escrow') },
    { name: 'Result', kind: 'prose', cell: (entrant) => fateOf(entrant, tournament) },
    {
      name: status === 'CALLED_OFF' ? 'Refund' : 'Prize',
      kind: 'number',
      cell: ({ award, paidTo }) =>
        award !== '0' && (
          <>
            <Amount value={award} token={token} />{' '}
            {paidTo ? <Badge tone="good">Paid</Badge> : <Badge tone="warn">Owed</Badge>}
          </>
        ),
    },
  ]
}

export function StandingsCard({ tournament }: Props): JSX.Element {
  const { standings, playerCount, terms } = tournament
  return (
    <Card title="Standings" aside={`${playerCount} of ${terms.size} places taken`}>
      <Table
        name="Standings"
        columns={standingColumns(tournament)}
        rows={standings}
        keyOf={({ address }) => address}
        empty="Nobody has joined."
        isLong={standings.length > 16}
      />
    </Card>
  )
}

export function PrizesCard({ tournament: { prizes, pool, held, token } }: Props): JSX.Element {
  const columns: Column<TournamentFragment['prizes'][number]>[] = [
    { name: 'Place', cell: ({ place }) => place },
    { name: 'Share', kind: 'number', cell: ({ bps }) => `${formatAmount(String(bps), 2)}%` },
    { name: 'Prize', kind: 'number', cell: ({ amount }) => <Amount value={amount} token={token} /> },
  ]
  const facts = { Pool: <Amount value={pool} token={token} />, 'Still held': <Amount value={held} token={token} /> }
  return (
    <Card title="Pool and prizes">
      <Facts facts={facts} isLarge />
      <Table
        name="Prizes"
        columns={columns}
        rows={prizes}
        keyOf={({ place }) => place}
        empty=""
        isLong={prizes.length > 8}
      />
    </Card>
  )
}

export function TermsCard({ tournament }: Props): JSX.Element {
  const { terms, token, drawLobby, randomness, endedAt } = tournament
  const amount = (value: string): JSX.Element | string =>
    value === '0' ? 'None' : <Amount value={value} token={token} />
  const facts = {
    'Entry fee': amount(terms.entryFee),
    'Stake in each match': amount(terms.matchStake),
    Players: terms.minPlayers === terms.size ? terms.size : `${terms.minPlayers} to ${terms.size}`,
    'Time to turn up': formatDuration(terms.showUpSeconds),
    'Time to play': formatDuration(terms.matchSeconds),
    'Created (UTC)': <Time at={tournament.createdAt} />,
    'Entry until (UTC)': <Time at={terms.closesAt} />,
    'Ended (UTC)': endedAt && <Time at={endedAt} />,
    Creator: <Account address={tournament.creator} />,
    'Creating transaction': <Hex value={tournament.transactionHash} />,
    'Game contract': <Hex value={tournament.game.address} />,
    'The draw’s lobby': drawLobby && <LobbyLink id={drawLobby.id} />,
    'The draw’s randomness': randomness && <Hex value={randomness} />,
  }
  return (
    <Card title="Terms and details" aside={<Finality isFinal={tournament.final} />}>
      <Facts facts={facts} />
    </Card>
  )
}
