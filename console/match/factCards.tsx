import type { JSX } from 'preact'
import { formatAmount } from '../format/formatAmount.js'
import type { MatchFragment, MomentFragment, WaitKind } from '../generated/operations.js'
import { Account, Hex } from '../ui/Account.js'
import { Amount } from '../ui/Amount.js'
import { Card, Facts } from '../ui/Card.js'
import { JsonView } from '../ui/JsonView.js'
import { Countdown, From, Time } from '../ui/Time.js'

const waitNames: Record<WaitKind, string> = {
  PLAYER_ACTION: 'A move',
  PLAYER_REVEAL: 'A reveal',
  TIMED_ADVANCE: 'The end of a timed round',
  CHALLENGE_WINDOW: 'The end of the time for challenges',
  UNKNOWN: 'A step',
}

function whyNoWaits({ phase, waits, historical, problem }: MomentFragment): string {
  if (phase === 'WAITING_RANDOMNESS') return 'Its randomness provider.'
  if (phase === 'WAITING_FOR_PLAYERS') return 'Players, or its start.'
  if (waits) return 'Its game names nothing.'
  return historical || problem ? 'Not known.' : 'Its game is being asked.'
}

export function WaitsCard({ lobby }: { lobby: MomentFragment }): JSX.Element {
  const deadline = (at: string): JSX.Element | false =>
    at !== '0' && (lobby.historical ? <Time at={at} /> : <Countdown to={at} />)
  return (
    <Card title={lobby.historical ? `Waiting for, at step ${lobby.step}` : 'Waiting for'}>
      <ul class="waits">
        {!lobby.waits?.length && <li class="muted">{whyNoWaits(lobby)}</li>}
        {lobby.waits?.map(({ kind, actor, dueAt, forfeitAt }, index) => (
          <li key={index}>
            <p>
              {waitNames[kind]}{' '}
              {BigInt(actor) !== 0n && (
                <>
                  from <Account address={actor} />
                </>
              )}
            </p>
            <Facts facts={{ Due: deadline(dueAt), Forfeit: deadline(forfeitAt) }} />
          </li>
        ))}
      </ul>
      {!lobby.historical && (lobby.startableAt || lobby.cancellableAt) && (
        <Facts
          facts={{
            'Anyone may start it': lobby.startableAt && <From at={lobby.startableAt} />,
            'Anyone may cancel it': lobby.cancellableAt && <From at={lobby.cancellableAt} />,
          }}
        />
      )}
    </Card>
  )
}

export function DetailsCard({ lobby }: { lobby: MatchFragment }): JSX.Element {
  const facts = {
    Offering: lobby.offering?.name,
    'Entry stake': lobby.entryStake && <Amount value={lobby.entryStake} token={lobby.token} />,
    'Fee rate': `${formatAmount(String(lobby.feeBps), 2)}%`,
    Entry: lobby.inviteOnly ? 'Invited only' : 'Anyone',
    'Opened (UTC)': <Time at={lobby.openedAt} />,
    Opener: <Account address={lobby.opener} />,
    Blocks: `${lobby.openedBlock} to ${lobby.blockNumber}`,
    'Opening transaction': lobby.transactionHash && <Hex value={lobby.transactionHash} />,
    'Game contract': <Hex value={lobby.game.address} />,
    'Token contract': <Hex value={lobby.token.address} />,
    Operator: <Hex value={lobby.operator} />,
    'Checked by': lobby.replay.engineBuild,
  }
  return (
    <Card title="Details">
      <Facts facts={facts} />
      <details>
        <summary>Configuration</summary>
        <JsonView value={lobby.decodedConfig ?? lobby.config} />
      </details>
    </Card>
  )
}
