import type { JSX } from 'preact'
import { useChainTime } from '../api/chainTime.js'
import type { EntrantFragment, MatchResult, PairingFragment, TournamentMatchStatus } from '../generated/operations.js'
import { href } from '../router.js'
import { hasEnded } from '../ui/lobbyParts.js'
import { Countdown } from '../ui/Time.js'
import type { BracketMatch, Slot } from './layOutBracket.js'
import { ProfileLink } from './tournamentParts.js'

type Attempt = PairingFragment['lobbies'][number]

const results: Record<Exclude<MatchResult, 'PENDING'>, string> = {
  FIRST_WON: 'Played',
  SECOND_WON: 'Played',
  DRAWN: 'Drawn',
  FIRST_ABSENT: 'Walkover',
  SECOND_ABSENT: 'Walkover',
  BOTH_ABSENT: 'Neither came',
  CANCELLED: 'Cancelled',
  TIMED_OUT: 'Timed out',
}

/** What its lobbies' lines leave unsaid. */
const remarks: Partial<Record<TournamentMatchStatus, string>> = {
  WAITING: 'Waiting for a lobby',
  BETTER_SEED: 'The better seed advances',
  BYE: 'Bye',
  EMPTY: 'No match',
  CALLED_OFF: 'Called off',
}

/** The words for where a lobby stands, and the time that they lead up to. */
function stateOf(
  { result, lobby, enterBy, endBy }: Attempt,
  isAwaited: boolean,
  now: number,
): [words: string, deadline?: string] {
  if (result !== 'PENDING') return [results[result]]
  if (!isAwaited) return ['No result']
  const isPast = now > Number(lobby.participantCount < 2 ? enterBy : endBy)
  if (isPast || hasEnded(lobby.phase)) return ['Result to come']
  if (lobby.participantCount < 2) return [lobby.participantCount === 0 ? 'Both due' : 'One more due', enterBy]
  if (lobby.phase === 'WAITING_FOR_PLAYERS') return ['Starting']
  if (lobby.phase === 'WAITING_PLAYER_ACTION' && lobby.nextDeadline) return ['Move due', lobby.nextDeadline]
  return ['In play, ends', endBy]
}

function AttemptLine({ attempt, isAwaited }: { attempt: Attempt; isAwaited: boolean }): JSX.Element {
  const [words, deadline] = stateOf(attempt, isAwaited, useChainTime() ?? 0)
  return (
    <p class="attempt">
      <a href={href(`/lobbies/${attempt.lobbyId}`)}>
        {attempt.attempt > 0 ? 'Rematch' : 'Match'} #{attempt.lobbyId}
      </a>{' '}
      <span>
        {words} {deadline && <Countdown to={deadline} />}
      </span>
    </p>
  )
}

type Props = { match: BracketMatch; entrants: ReadonlyMap<string, EntrantFragment> }

function Side({ slot, match: { pairing }, entrants }: Props & { slot: Slot }): JSX.Element {
  const entrant = slot && entrants.get(slot)
  if (!entrant) return <p class="side vacant">{slot === null ? 'Nobody' : 'To be decided'}</p>
  const fate = pairing?.isDecided ? (pairing.advancing?.address === slot ? 'advances' : 'out') : ''
  const note = fate === 'out' && entrant.wasAbsent ? 'did not turn up' : fate
  return (
    <p class={`side ${fate}`}>
      <span class="seed">
        <span class="unseen">Seed </span>
        {entrant.seed}
      </span>{' '}
      <ProfileLink {...entrant} />
      {note && <span class="unseen">, {note}</span>}
    </p>
  )
}

export function MatchBox(props: Props): JSX.Element {
  const { slots, pairing } = props.match
  const remark = pairing && remarks[pairing.status]
  const isAwaited = pairing?.status === 'PLAYING'
  return (
    <div class={isAwaited ? 'pairing live' : 'pairing'}>
      <Side {...props} slot={slots[0]} />
      <Side {...props} slot={slots[1]} />
      {pairing?.lobbies.map((attempt) => (
        <AttemptLine key={attempt.lobbyId} attempt={attempt} isAwaited={isAwaited} />
      ))}
      {(remark || !pairing) && <p class="attempt">{remark ?? 'Not paired yet'}</p>}
    </div>
  )
}
