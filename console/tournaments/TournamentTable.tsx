import type { JSX } from 'preact'
import type { TournamentPageFragment, TournamentRowFragment } from '../generated/operations.js'
import { Account } from '../ui/Account.js'
import { Amount } from '../ui/Amount.js'
import { Verdict } from '../ui/lobbyParts.js'
import { Pager } from '../ui/Pager.js'
import { type Column, Table } from '../ui/Table.js'
import { Status, TournamentLink } from './tournamentParts.js'

const columns: Column<TournamentRowFragment>[] = [
  { name: 'Tournament', kind: 'prose', cell: ({ id, game }) => <TournamentLink id={id} game={game} /> },
  { name: 'Status', cell: (tournament) => <Status {...tournament} /> },
  { name: 'Players', kind: 'number', cell: ({ playerCount, terms }) => `${playerCount} of ${terms.size}` },
  { name: 'Entry fee', kind: 'number', cell: ({ terms, token }) => <Amount value={terms.entryFee} token={token} /> },
  { name: 'Pool', kind: 'number', cell: ({ pool, token }) => <Amount value={pool} token={token} /> },
  { name: 'Replay', cell: ({ replay }) => <Verdict status={replay.status} /> },
  {
    name: 'Winner',
    kind: 'prose',
    cell: ({ winner, winnerNickname }) => winner && <Account address={winner} nickname={winnerNickname ?? ''} />,
  },
]

type Props = { page: TournamentPageFragment; param?: string; empty: string }

export function TournamentTable({ page, param = 'after', empty }: Props): JSX.Element {
  return (
    <>
      <Table name="Tournaments" columns={columns} rows={page.nodes} keyOf={({ id }) => id} empty={empty} />
      <Pager page={page} param={param} />
    </>
  )
}
