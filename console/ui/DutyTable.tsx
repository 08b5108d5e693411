import type { JSX } from 'preact'
import { sentenceCase } from '../format/words.js'
import type { DutyPageFragment, DutyStatus } from '../generated/operations.js'
import { TournamentLink } from '../tournaments/tournamentParts.js'
import { Amount, gasMoney } from './Amount.js'
import { Badge, type Tone } from './Badge.js'
import { LobbyLink } from './lobbyParts.js'
import { Pager } from './Pager.js'
import { type Column, Table } from './Table.js'
import { Time } from './Time.js'

type Duty = DutyPageFragment['nodes'][number]

export const dutyTones: Record<DutyStatus, Tone> = {
  DUE: 'info',
  SENT: 'info',
  DONE: 'good',
  REFUSED: 'warn',
  FAILED: 'bad',
  LEFT: 'plain',
  OVER_BUDGET: 'bad',
  MOOT: 'plain',
}

const lobbyColumn: Column<Duty> = {
  name: 'Lobby',
  cell: ({ lobbyId, tournamentId }) =>
    tournamentId ? <TournamentLink id={tournamentId} /> : <LobbyLink id={lobbyId} />,
}

const columns: Column<Duty>[] = [
  { name: 'Duty', cell: ({ kind }) => sentenceCase(kind) },
  { name: 'Status', cell: ({ status }) => <Badge tone={dutyTones[status]}>{sentenceCase(status)}</Badge> },
  {
    name: 'Why',
    kind: 'prose',
    cell: ({ why, reason }) => (why || reason) && <bdi>{[why, reason].join(' ').trim()}</bdi>,
  },
  {
    name: 'Gas cost',
    kind: 'number',
    cell: ({ gasCost }) => gasCost !== '0' && <Amount value={gasCost} token={gasMoney} isBare />,
  },
  { name: 'Updated (UTC)', kind: 'number', cell: ({ updatedAt }) => <Time at={updatedAt} /> },
]

type Props = { name: string; page: DutyPageFragment; param: string; empty: string; isOfOneLobby?: boolean }

export function DutyTable({ name, page, param, empty, isOfOneLobby }: Props): JSX.Element {
  const shown = isOfOneLobby ? columns : [lobbyColumn, ...columns]
  return (
    <>
      <Table name={name} columns={shown} rows={page.nodes} keyOf={({ id }) => id} empty={empty} />
      <Pager page={page} param={param} />
    </>
  )
}
