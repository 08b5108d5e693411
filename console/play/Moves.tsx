import type { JSX } from 'preact'
import { Amount } from '../ui/Amount.js'
import { Notice } from '../ui/Badge.js'
import type { Choice } from './listChoices.js'
import type { SeatedLobby } from './seatedLobby.js'

type Props = { lobby: SeatedLobby; choices: readonly Choice[]; isBusy: boolean; onPlay(choice: Choice): void }

function noteOn({ detail, undo, forced }: Choice, isOnly: boolean): string {
  const notes = [detail, undo && 'Takes a move back', forced && !isOnly && 'A skip plays this']
  return notes.filter(Boolean).join('. ')
}

/** A button for each legal move and entry, or why the visitor owes a move and has none. */
export function Moves({ lobby: { viewer, game, token }, choices, isBusy, onPlay }: Props): JSX.Element | null {
  if (choices.length === 0) {
    if (!viewer.isTurn) return null
    return (
      <Notice tone="warn">
        {game.engine
          ? 'The API lists no move for you. Either your time has run out, or this move takes a secret, which the API never sees: only the game’s own client can make it.'
          : 'This server has no engine for the game, so it cannot list your moves.'}
      </Notice>
    )
  }
  return (
    <fieldset class="play-moves">
      <legend class="unseen">Your moves</legend>
      {choices.map((choice) => (
        <button
          key={`${choice.stake} ${choice.data}`}
          type="button"
          aria-disabled={isBusy}
          onClick={() => onPlay(choice)}
        >
          <strong>
            {choice.label}
            {choice.stake && (
              <>
                {' '}
                for <Amount value={choice.stake} token={token} />
              </>
            )}
          </strong>{' '}
          <span class="muted">{noteOn(choice, choices.length === 1)}</span>
        </button>
      ))}
    </fieldset>
  )
}
