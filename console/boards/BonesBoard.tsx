import type { JSX } from 'preact'
import { type BonesColumn, bonesScore, type BonesBoard as Dice } from '../../engine/games/bones/bonesBoard.js'
import type { BonesState } from '../../engine/games/bones/bonesState.js'
import type { BonesView } from '../../engine/games/bones/bonesView.js'
import { type BoardProps, SeatName } from './SeatName.js'

/** For each face, the places of its pips on a grid of three by three. */
const pips = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]]

function Die({ face, isMatched }: { face: number | undefined; isMatched?: boolean }): JSX.Element {
  return (
    <svg class={face ? (isMatched ? 'die matched' : 'die') : 'die blank'} viewBox="0 0 40 40" aria-hidden="true">
      <rect x="1" y="1" width="38" height="38" rx="8" />
      {pips[face ?? 0]?.map((place) => (
        <circle key={place} cx={11 + 9 * (place % 3)} cy={11 + 9 * Math.floor(place / 3)} r="3.4" />
      ))}
    </svg>
  )
}

function Column({ dice, index, differs }: { dice: BonesColumn; index: number; differs: boolean }): JSX.Element {
  const score = bonesScore([dice, [], []])
  return (
    <div
      class={differs ? 'dice differs' : 'dice'}
      role="img"
      aria-label={`Column ${index}: ${dice.join(', ') || 'empty'}. It scores ${score}.`}
    >
      {[0, 1, 2].map((row) => (
        <Die key={row} face={dice[row]} isMatched={dice.filter((die) => die === dice[row]).length > 1} />
      ))}
      <span class="muted">{score}</span>
    </div>
  )
}

function Columns({ board, other = board }: { board: Dice; other?: Dice | undefined }): JSX.Element {
  return (
    <div class="dice-board">
      {board.map((dice, index) => (
        <Column key={index} dice={dice} index={index} differs={String(dice) !== String(other[index])} />
      ))}
    </div>
  )
}

export function BonesBoard({ lobby }: BoardProps): JSX.Element {
  const { seats, turn, die } = lobby.view as BonesView
  return (
    <div class="table-top two">
      {seats.map(({ player, board, score }, seat) => (
        <div key={seat} class={turn === seat ? 'place acts' : 'place'}>
          <SeatName lobby={lobby} seat={seat} player={player} />
          <div class="bones">
            <Columns board={board} />
            <div class="tally">
              <p>
                <span class="score">{score}</span> <span class="muted">points</span>
              </p>
              {turn === seat && die !== null && (
                <div role="img" aria-label={`A ${die} to place`}>
                  <Die face={die} /> <span class="muted">to place</span>
                </div>
              )}
            </div>
          </div>
        </div>
      ))}
    </div>
  )
}

/** The two sides of a divergence of state, with the columns that differ marked. */
export function BonesStates({ engine, chain }: { engine: unknown; chain: unknown }): JSX.Element {
  const [ours, theirs] = [engine as BonesState, chain as BonesState]
  const sides = [
    ['Engine', ours, theirs],
    ['Chain', theirs, ours],
  ] as const
  return (
    <div class="table-top two">
      {sides.map(([name, { boards }, other]) => (
        <div key={name} class="place">
          <h3>{name}</h3>
          <div class="bones both">
            {boards.map((board, seat) => (
              <div key={seat}>
                <p class="muted">Seat {seat}</p>
                <Columns board={board} other={other.boards[seat]} />
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  )
}
