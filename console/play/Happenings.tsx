import type { ComponentChildren, JSX } from 'preact'
import { Amount } from '../ui/Amount.js'
import { nameOf, type SeatedLobby } from './seatedLobby.js'

type Props = { lobby: SeatedLobby; visitor: string }
type Step = SeatedLobby['steps']['nodes'][number]

function deedOf({ lobby, visitor }: Props, { kind, livenessAction, data }: Step): string {
  // A skip or a forfeit names its player in the last 20 bytes of its data.
  const player = nameOf(lobby, visitor, `0x${data.slice(-40)}`)
  if (kind === 'START') return 'started the match'
  if (livenessAction === 'SKIP') return `skipped ${player}`
  if (livenessAction === 'FORFEIT') return `forfeited ${player}`
  if (livenessAction === 'ADVANCE') return 'closed the round'
  return lobby.game.hasTranscripts ? 'settled a run' : 'moved the match on'
}

/** The steps that neither a player nor the opener took. The keeper's are those that one of its duties sent. */
function interventions(props: Props): string[] {
  const { steps, duties, participants, opener } = props.lobby
  const byKeeper = new Set(duties.nodes.map(({ transactionHash }) => transactionHash))
  const players = new Set([opener, ...participants.nodes.map(({ address }) => address)])
  return steps.nodes
    .filter(({ actor }) => actor !== null && !players.has(actor))
    .map((step) => `${byKeeper.has(step.transactionHash) ? 'The keeper' : 'Someone'} ${deedOf(props, step)}.`)
}

function payments({ lobby, visitor }: Props): ComponentChildren[] {
  const { settlement, claims, refunds, token } = lobby
  const line = (amount: string, verb: string, to: string): JSX.Element => (
    <>
      <Amount value={amount} token={token} /> was {verb} to {nameOf(lobby, visitor, to)}.
    </>
  )
  // A payout that was held back is among the claims, once it is made.
  const winner = settlement && !settlement.deferred && claims.nodes.length === 0 ? settlement.winner : null
  return [
    ...(settlement && winner ? [line(settlement.distributable, 'paid', winner)] : []),
    ...claims.nodes.map(({ amount, recipient }) => line(amount, 'paid', recipient)),
    ...refunds.nodes.map(({ amount, participant }) => line(amount, 'returned', participant)),
  ]
}

/** What the keeper has done in this match, and where the pot went. */
export function Happenings(props: Props): JSX.Element {
  return (
    <div role="log" aria-label="What happened" class="play-log">
      {[...interventions(props), ...payments(props)].map((line, index) => (
        <p key={index}>{line}</p>
      ))}
    </div>
  )
}
