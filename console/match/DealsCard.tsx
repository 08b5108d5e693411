import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { counted } from '../format/words.js'
import { type DealStatus, type DealsQuery, dealsQuery, type MatchFragment } from '../generated/operations.js'
import { Hex } from '../ui/Account.js'
import { Badge, type Tone } from '../ui/Badge.js'
import { Card, Empty, Facts } from '../ui/Card.js'
import { DevelopmentKey } from '../ui/DevelopmentKey.js'
import { Loaded } from '../ui/Loaded.js'

type Deal = NonNullable<DealsQuery['lobby']>['deals'][number]

const statuses: Record<DealStatus, [name: string, tone: Tone]> = {
  NONE: ['None yet', 'plain'],
  PENDING: ['Checking', 'info'],
  VERIFIED: ['Verified', 'good'],
  FAILED: ['Failed', 'bad'],
}

const status = (of: DealStatus): JSX.Element => <Badge tone={statuses[of][1]}>{statuses[of][0]}</Badge>

const word = (value: string | null): JSX.Element | null =>
  value === null ? null : <Hex value={`0x${BigInt(value).toString(16).padStart(64, '0')}`} />

function DealLine({ deal }: { deal: Deal }): JSX.Element {
  const { number, proofStatus, revealStatus, cards, seedHash, entropy, binding, link } = deal
  const inputs = { 'Seed’s hash': word(seedHash), Entropy: word(entropy), Binding: word(binding), Deck: word(link) }
  return (
    <li>
      <h3>Deal {number}</h3>
      <p class="line">
        <span>The proof of its shuffle</span> {status(proofStatus)}
      </p>
      <p class="line">
        <span>{counted(cards.length, 'card')} revealed</span> {status(revealStatus)}
      </p>
      <details>
        <summary>What the proof of deal {number} is about</summary>
        <Facts facts={inputs} />
      </details>
    </li>
  )
}

/** What the replay made of each shuffle and each card. `step` is null in the present. */
export function DealsCard({
  lobby: { id, game, replay },
  step,
  version,
}: {
  lobby: MatchFragment
  step: number | null
  version: string
}): JSX.Element {
  const everyMs = replay.status === 'PENDING' ? POLL_MS : undefined
  const answer = useQuery(dealsQuery, { id, step }, everyMs, version + replay.status)
  const deals = answer.data?.lobby?.deals ?? []
  return (
    <Card title="Deals" aside={step !== null && `As of step ${step}`}>
      <Loaded answer={answer}>
        {() => (
          <>
            {/* The page says so at its top, unless the game gave its key to the replay alone. */}
            {!game.developmentKey && deals.some(({ developmentKey }) => developmentKey) && <DevelopmentKey />}
            {deals.length === 0 ? (
              <Empty>The dealer has not begun a deal.</Empty>
            ) : (
              <ol class="deals">
                {deals.map((deal) => (
                  <DealLine key={deal.number} deal={deal} />
                ))}
              </ol>
            )}
            <p class="muted">A verified deck was neither stacked nor swapped. Its dealer still knows every card.</p>
          </>
        )}
      </Loaded>
    </Card>
  )
}
