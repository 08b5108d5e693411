import type { ComponentType, JSX } from 'preact'
import { sentenceCase } from '../format/words.js'
import type { MomentFragment } from '../generated/operations.js'
import { Account, Hex } from '../ui/Account.js'
import { Guarded } from '../ui/Guarded.js'
import { JsonView } from '../ui/JsonView.js'
import { type Column, Table } from '../ui/Table.js'
import { BonesBoard } from './BonesBoard.js'
import { DelveBoard } from './DelveBoard.js'
import { builtInRules } from './gameWords.js'
import { JackpotBoard } from './JackpotBoard.js'
import { PushflipBoard } from './pushflip/PushflipBoard.js'
import { RpsBoard } from './RpsBoard.js'
import { type BoardProps, SeatName } from './SeatName.js'

const MAX_WORDS = 64

const boards = new Map<string | undefined, ComponentType<BoardProps>>([
  ['bones', BonesBoard],
  ['rps', RpsBoard],
  ['jackpot', JackpotBoard],
  ['delve', DelveBoard],
  ['pushflip', PushflipBoard],
])

const runColumns: Column<NonNullable<MomentFragment['runs']>[number]>[] = [
  { name: 'Player', cell: ({ player }) => <Account address={player} /> },
  { name: 'Status', cell: ({ status }) => sentenceCase(status) },
  { name: 'Packets', kind: 'number', cell: ({ packets }) => packets },
  { name: 'Fold', cell: ({ fold }) => <Hex value={fold} /> },
]

function AnyBoard({ lobby }: BoardProps): JSX.Element {
  return (
    <>
      {lobby.seats?.map((player, seat) => (
        <SeatName key={seat} lobby={lobby} seat={seat} player={player} />
      ))}
      <JsonView value={lobby.view} />
    </>
  )
}

function RawState({ lobby: { game, gameState, runs } }: BoardProps): JSX.Element {
  const words = gameState.slice(2).match(/.{1,64}/g) ?? []
  const why = game.engine
    ? 'Its engine has no view of this state.'
    : 'No engine matches this game, so its moves are unchecked.'
  return (
    <>
      <p class="muted">
        {why} {words.length > 0 ? 'This is the state as the contract keeps it.' : 'The state is empty, or not known.'}
      </p>
      {!!runs?.length && <Table name="Runs" columns={runColumns} rows={runs} keyOf={({ seat }) => seat} empty="" />}
      <ol class="words">
        {words.slice(0, MAX_WORDS).map((word, index) => (
          <li key={index}>
            <code class="muted">{String(index * 32).padStart(4, '0')}</code>
            <code>{word}</code>
          </li>
        ))}
      </ol>
      {words.length > MAX_WORDS && <p class="muted">The API has the other {words.length - MAX_WORDS} words.</p>}
    </>
  )
}

export function Board({ lobby }: BoardProps): JSX.Element {
  if (lobby.view === null) return <RawState lobby={lobby} />
  const Drawn = boards.get(builtInRules(lobby.game)) ?? AnyBoard
  // A config's own engine may have a built-in game's id, and another view.
  return (
    <Guarded instead={<AnyBoard lobby={lobby} />}>
      <Drawn lobby={lobby} />
    </Guarded>
  )
}
