import type { JSX } from 'preact'
import { builtInRules } from '../boards/gameWords.js'
import { shortHex } from '../format/words.js'
import type { NamedGameFragment, TournamentRowFragment, TournamentStatus } from '../generated/operations.js'
import { href } from '../router.js'
import { Badge, type Tone } from '../ui/Badge.js'
import { nameOfGame } from '../ui/lobbyParts.js'

const statuses: Record<TournamentStatus, [name: string, tone: Tone]> = {
  OPEN: ['Open', 'good'],
  DRAWING: ['Drawing', 'info'],
  PLAYING: ['Round', 'info'],
  FINISHED: ['Finished', 'plain'],
  CALLED_OFF: ['Called off', 'warn'],
}

/** The game with no players, by which a tournament gets its randomness. */
export const isDraw = (game: NamedGameFragment): boolean => builtInRules(game) === 'tournament-draw'

export function Status({ status, round, roundCount }: TournamentRowFragment): JSX.Element {
  const [name, tone] = statuses[status]
  return <Badge tone={tone}>{status === 'PLAYING' ? `${name} ${round} of ${roundCount}` : name}</Badge>
}

export function TournamentLink({ id, game }: { id: string; game?: NamedGameFragment }): JSX.Element {
  return (
    <a class="lobby" href={href(`/tournaments/${id}`)}>
      {game ? <bdi>{nameOfGame(game)} tournament</bdi> : 'Tournament'} {id}
    </a>
  )
}

type Named = { profileId: string; address: string; nickname: string }

/** A player, as a link to their profile. The address shows too, as two accounts may share a name. */
export function ProfileLink({ profileId, address, nickname }: Named): JSX.Element {
  return (
    <a class="account" href={href(`/profiles/${profileId}`)} title={address}>
      <span>{nickname} </span>
      <code class="muted">{shortHex(address)}</code>
    </a>
  )
}
