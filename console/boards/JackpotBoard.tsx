import type { JSX } from 'preact'
import type { JackpotView } from '../../engine/games/jackpot/jackpotView.js'
import { percentOf, sumOf } from '../format/formatAmount.js'
import { counted, sentenceCase } from '../format/words.js'
import { Account } from '../ui/Account.js'
import { Amount } from '../ui/Amount.js'
import { Badge } from '../ui/Badge.js'
import { Facts } from '../ui/Card.js'
import { Countdown, Time } from '../ui/Time.js'
import type { AsJson, BoardProps } from './SeatName.js'

const MAX_SLICES = 6

export function JackpotBoard({ lobby }: BoardProps): JSX.Element {
  const view = lobby.view as AsJson<JackpotView>
  const { token, pot, participants, historical } = lobby
  const largest = participants.nodes
    .toSorted((a, b) => Number(BigInt(b.totalStake) - BigInt(a.totalStake)))
    .slice(0, MAX_SLICES)
  const stakes = largest.map(({ totalStake }) => totalStake)
  const others = participants.totalCount - largest.length
  const when = (at: string, isNext: boolean): JSX.Element =>
    isNext && !historical ? <Countdown to={at} /> : <Time at={at} />
  const facts = {
    Stage: sentenceCase(view.stage),
    Opens: when(view.opensAt, view.stage === 'UPCOMING'),
    Closes: when(view.closesAt, view.stage === 'OPEN'),
    'Least entry': <Amount value={view.minimumStake} token={token} />,
    'Winning ticket': view.ticket && <code>{view.ticket}</code>,
    Winner: view.winner && <Account address={view.winner} />,
  }
  return (
    <>
      <div class="place jackpot">
        <svg class="wheel" viewBox="0 0 100 100" aria-hidden="true">
          <circle cx="50" cy="50" r="40" />
          {stakes.map((stake, index) => (
            <circle
              key={index}
              class={`seat-${index}`}
              cx="50"
              cy="50"
              r="40"
              pathLength={100}
              stroke-dasharray={`${percentOf(stake, pot)} 100`}
              stroke-dashoffset={-percentOf(sumOf(stakes.slice(0, index)), pot)}
            />
          ))}
        </svg>
        <div class="odds">
          <p>
            <span class="score">
              <Amount value={pot} token={token} />
            </span>{' '}
            <span class="muted">from {counted(view.entryCount, 'entry', 'entries')}</span>
          </p>
          <ul>
            {largest.map(({ address, totalStake }, index) => (
              <li key={address} class="row">
                <i class={`swatch seat-${index}`} />
                <Account address={address} />
                {address === view.winner?.toLowerCase() && <Badge tone="good">Winner</Badge>}
                <span class="aside">{percentOf(totalStake, pot)}%</span>
              </li>
            ))}
            {others > 0 && (
              <li class="row">
                <i class="swatch" /> {counted(others, 'other')}
                <span class="aside">{percentOf(BigInt(pot) - sumOf(stakes), pot)}%</span>
              </li>
            )}
          </ul>
        </div>
      </div>
      <Facts facts={facts} />
    </>
  )
}
