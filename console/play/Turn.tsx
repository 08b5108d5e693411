import type { JSX } from 'preact'
import { zeroAddress } from 'viem'
import { Countdown } from '../ui/Time.js'
import { nameOf, type SeatedLobby } from './seatedLobby.js'

type Props = { lobby: SeatedLobby; visitor: string }

/** Whose turn it is, or how the match has ended for the visitor. */
export function headlineOf({ lobby, visitor }: Props, isAway: boolean): string {
  const { phase, viewer, waits, settlement, outcome } = lobby
  if (phase === 'CANCELLED') return 'The match was called off.'
  if (settlement?.winner) return settlement.winner === visitor ? 'You won.' : 'You lost.'
  if (settlement) {
    const [best] = outcome?.ranking ?? []
    if (best?.length === 1 && best[0] === visitor) return 'You won.'
    const hasShare = viewer.claimedAmount !== '0' || viewer.collectables?.length
    if (hasShare) return 'The match is over, and you have a share of the pot.'
    return viewer.collectables ? 'You lost.' : 'The match is over.'
  }
  if (viewer.stake === '0') return 'There is a seat for you.'
  if (isAway) return 'You have walked away. The keeper will finish the match.'
  if (phase === 'WAITING_FOR_PLAYERS') return 'You are in. Waiting for the start.'
  if (phase === 'WAITING_RANDOMNESS') return 'Waiting for randomness.'
  if (viewer.isTurn) return 'Your turn.'
  const others = (waits ?? []).filter(({ actor }) => actor !== zeroAddress && actor !== visitor)
  if (others.length === 0) return 'Waiting for the match to move on.'
  return `Waiting for ${others.map(({ actor }) => nameOf(lobby, visitor, actor)).join(' and ')}.`
}

/** What the keeper may do, and when: to the visitor if they owe a move, and otherwise to whoever does. */
export function Deadlines({ lobby, visitor }: Props): JSX.Element {
  const waits = lobby.waits ?? []
  const personal = waits.filter(({ actor }) => actor !== zeroAddress)
  const wait = personal.find(({ actor }) => actor === visitor) ?? personal[0]
  const who = wait?.actor === visitor ? 'You' : 'They'
  const deadlines = [
    [`${who} can be skipped`, wait?.dueAt],
    [`${who} can be forfeited`, wait?.forfeitAt],
    ['Time is up for everyone', waits.find(({ actor }) => actor === zeroAddress)?.dueAt],
  ] as const
  return (
    <p class="row play-deadlines">
      {deadlines.map(([what, at = '0']) =>
        at === '0' ? null : (
          <span key={what}>
            <span class="muted">{what}:</span> <Countdown to={at} />
          </span>
        ),
      )}
    </p>
  )
}
