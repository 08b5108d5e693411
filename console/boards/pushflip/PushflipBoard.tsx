import type { JSX } from 'preact'
import { sentenceCase } from '../../format/words.js'
import type { AdvisedFragment } from '../../generated/operations.js'
import { Account } from '../../ui/Account.js'
import { Amount } from '../../ui/Amount.js'
import { Badge, type Tone } from '../../ui/Badge.js'
import { Facts } from '../../ui/Card.js'
import { type BoardProps, SeatName } from '../SeatName.js'
import { Cards } from './Cards.js'
import { conditionOf, describeStage, type TableView } from './pushflipWords.js'

type Props = BoardProps & { view: TableView }

const statusTones: Record<TableView['seats'][number]['status'], Tone> = {
  PLAYING: 'plain',
  STAYED: 'good',
  BUST: 'bad',
  QUIT: 'bad',
}

const percent = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1 })

function Place({ lobby, view, index }: Props & { index: number }): JSX.Element {
  const seat = view.seats[index]
  const hasTurn = view.turn === index
  const status = hasTurn && view.stage === 'BUST' ? 'BUST' : seat?.status
  const isOut = status === 'BUST' || status === 'QUIT'
  const airdropped = BigInt(seat?.airdropped ?? 0) * BigInt(view.unit)
  return (
    <div class={hasTurn ? 'place acts' : 'place'}>
      <SeatName lobby={lobby} seat={index} player={seat?.player ?? null} />
      <Cards
        name={`Seat ${index}’s cards`}
        cards={seat?.hand ?? []}
        isHand
        isOwedOne={hasTurn && view.stage === 'DRAW'}
      />
      {seat && status && (
        <p class="row standing">
          <span class="unseen">Score</span>
          <span class={isOut ? 'score lost' : 'score'}>{seat.score.toLocaleString('en')}</span>
          {status !== 'PLAYING' && <Badge tone={statusTones[status]}>{sentenceCase(status)}</Badge>}
          {seat.isPushFlip && <Badge tone="good">PushFlip</Badge>}
          {seat.hasScried && <Badge>Scried</Badge>}
          {seat.hasTakenSecondChance && <Badge>Second chance</Badge>}
          {airdropped > 0n && (
            <span class="muted">
              <Amount value={airdropped} token={lobby.token} /> airdropped
            </span>
          )}
        </p>
      )}
    </div>
  )
}

function Advisor({ advice }: { advice: AdvisedFragment | null | undefined }): JSX.Element {
  return (
    <div class="advisor">
      <h3>Advisor</h3>
      {advice ? (
        <p>
          <strong>{sentenceCase(advice.action)}.</strong> The chance that a hit busts is{' '}
          <strong>{percent.format(advice.bustProbability)}</strong>.{' '}
          <span class="muted">It stays on a full hand, or on over 15 points at a risk of over 30%.</span>
        </p>
      ) : (
        <p class="muted">No seat is to hit or stay.</p>
      )}
    </div>
  )
}

function Stakes({ lobby: { token, phase }, view }: Props): JSX.Element {
  const amount = (value: string | bigint): JSX.Element => <Amount value={value} token={token} />
  const burned = BigInt(view.seats.reduce((units, seat) => units + seat.burned, 0)) * BigInt(view.unit)
  const hasPrize = phase !== 'CANCELLED' && view.deal > 0 && (phase !== 'RESOLVED' || view.stage === 'WON')
  const facts = {
    Prize: hasPrize && amount(view.prize),
    Treasury: amount(view.treasury),
    Burns: amount(burned),
    Bond: view.bond === '0' ? 'Not posted' : amount(view.bond),
  }
  return (
    <div class="stakes">
      <Facts facts={facts} />
      {view.bounties.length > 0 && (
        <ul aria-label="Bounties">
          {view.bounties.map((bounty, index) => (
            <li key={index}>
              <strong>{amount(bounty.amount)}</strong> bounty for {conditionOf(bounty)}{' '}
              {bounty.isEarned && <Badge tone="good">Earned</Badge>}
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}

export function PushflipBoard({ lobby }: BoardProps): JSX.Element {
  const view = lobby.view as TableView
  const { deal, stage, turn, next, discards, seatCount, dealer } = view
  const advice = [lobby.advice0, lobby.advice1, lobby.advice2, lobby.advice3][turn ?? -1]
  return (
    <>
      <div class="stage">
        <p>
          {deal > 0 && <strong>Deal {deal}. </strong>}
          {lobby.phase === 'CANCELLED' ? 'The match was called off.' : describeStage(view)}
        </p>
        <Account address={dealer} />
      </div>
      <div class="table-top pushflip">
        {Array.from({ length: seatCount }, (_, index) => (
          <Place key={index} lobby={lobby} view={view} index={index} />
        ))}
      </div>
      <Stakes lobby={lobby} view={view} />
      {deal > 0 && (
        <div class="piles">
          <div>
            <h3>Scried</h3>
            <Cards name="Scried card" cards={next ? [next] : []} isOwedOne={stage === 'SCRY'} />
          </div>
          <div>
            <h3>Discards</h3>
            <Cards name="Discards" cards={discards} />
          </div>
          <Advisor advice={advice} />
        </div>
      )}
    </>
  )
}
