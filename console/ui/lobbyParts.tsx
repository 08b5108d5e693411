import type { JSX } from 'preact'
import { shortHex } from '../format/words.js'
import type { LobbyPhase, NamedGameFragment, ReplayStatus } from '../generated/operations.js'
import { href } from '../router.js'
import { Badge, type Tone } from './Badge.js'

export const phases: Record<LobbyPhase, [name: string, tone: Tone]> = {
  WAITING_FOR_PLAYERS: ['Open', 'good'],
  IN_PROGRESS: ['In progress', 'info'],
  WAITING_RANDOMNESS: ['Drawing', 'info'],
  WAITING_PLAYER_ACTION: ['Player to act', 'info'],
  RESOLVED: ['Resolved', 'plain'],
  CANCELLED: ['Cancelled', 'plain'],
}

const verdicts: Record<ReplayStatus, [name: string, tone: Tone, meaning: string]> = {
  PENDING: ['Checking', 'plain', 'The replay has not reached its last event, and has found nothing so far.'],
  VERIFIED: ['Verified', 'good', 'All that has happened agrees with its engine.'],
  DIVERGED: ['Diverged', 'bad', 'The chain and the replay disagree.'],
  NO_ENGINE: ['Unchecked', 'warn', 'No engine matches its game.'],
}

export const hasEnded = (phase: LobbyPhase): boolean => phase === 'RESOLVED' || phase === 'CANCELLED'

export const nameOfGame = ({ engine, address }: NamedGameFragment): string =>
  engine?.name ?? `Game ${shortHex(address)}`

/** Two contracts may play the same rules, and only their addresses tell them apart. */
export function gameOptions(games: readonly NamedGameFragment[] = []): [string, string][] {
  const names = games.map(nameOfGame)
  const named = games.map((game): [string, string] => {
    const isShared = names.indexOf(nameOfGame(game)) !== names.lastIndexOf(nameOfGame(game))
    return [game.address, nameOfGame(game) + (isShared ? ` ${shortHex(game.address)}` : '')]
  })
  return [['', 'All games'], ...named]
}

export function Phase({ phase }: { phase: LobbyPhase }): JSX.Element {
  return <Badge tone={phases[phase][1]}>{phases[phase][0]}</Badge>
}

export function Verdict({ status }: { status: ReplayStatus }): JSX.Element {
  const [name, tone, meaning] = verdicts[status]
  return (
    <Badge tone={tone} title={meaning}>
      {name}
    </Badge>
  )
}

export function LobbyLink({ id, game }: { id: string; game?: NamedGameFragment | undefined }): JSX.Element {
  return (
    <a class="lobby" href={href(`/lobbies/${id}`)}>
      {game && <bdi>{nameOfGame(game)}</bdi>} #{id}
    </a>
  )
}
