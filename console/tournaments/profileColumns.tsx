import type { JSX } from 'preact'
import type { ProfileRowFragment } from '../generated/operations.js'
import type { Column } from '../ui/Table.js'
import { TournamentLink } from './tournamentParts.js'

export function Whereabouts({ heldBy }: Pick<ProfileRowFragment, 'heldBy'>): JSX.Element {
  return heldBy ? <TournamentLink id={heldBy.id} /> : <span>Home</span>
}

export const recordColumns: Column<ProfileRowFragment>[] = [
  { name: 'Wins', kind: 'number', cell: ({ wins }) => wins },
  { name: 'Draws', kind: 'number', cell: ({ draws }) => draws },
  { name: 'Losses', kind: 'number', cell: ({ losses }) => losses },
  { name: 'Tournaments', kind: 'number', cell: ({ tournamentsPlayed }) => tournamentsPlayed },
  { name: 'Now', cell: ({ heldBy }) => <Whereabouts heldBy={heldBy} /> },
]
