import type { JSX } from 'preact'
import type { MatchFragment } from '../generated/operations.js'
import { Notice } from '../ui/Badge.js'
import { isDraw, TournamentLink } from './tournamentParts.js'

/** What a lobby is to its tournament, and the way back to the bracket. Nothing, for any other lobby. */
export function PartOfTournament({
  lobby: { id, game, config, tournamentMatch },
}: {
  lobby: MatchFragment
}): JSX.Element | null {
  // A draw's configuration is its tournament's id.
  if (isDraw(game) && /^0x[0-9a-f]{64}$/.test(config))
    return (
      <Notice tone="info">
        <span>
          This lobby has no players. It gets the randomness that seeds <TournamentLink id={String(BigInt(config))} />.
        </span>
      </Notice>
    )
  if (!tournamentMatch) return null
  const { tournamentId, round, lobbies } = tournamentMatch
  const attempt = lobbies.find(({ lobbyId }) => lobbyId === id)
  return (
    <Notice tone="info">
      <span>
        A {attempt?.attempt ? 'rematch' : 'match'} in round {round} of <TournamentLink id={tournamentId} />.{' '}
        {attempt?.result.endsWith('_ABSENT') &&
          (attempt.result === 'BOTH_ABSENT'
            ? 'Neither player turned up in time, so both are out.'
            : 'Only one player turned up in time, and has a walkover.')}
      </span>
    </Notice>
  )
}
