import type { JSX } from 'preact'
import type { DescribedCard } from '../../../engine/games/pushflip/cards.js'
import { nameOfCard, suits } from './pushflipWords.js'

const drawings = {
  spades: 'M12 2C9 7 3 10 3 14.5a4.5 4.5 0 0 0 8 2.8L9 22h6l-2-4.7a4.5 4.5 0 0 0 8-2.8C21 10 15 7 12 2z',
  hearts: 'M12 21C7 16 2.5 13 2.5 8.5A5 5 0 0 1 12 6.3a5 5 0 0 1 9.5 2.2C21.5 13 17 16 12 21z',
  diamonds: 'M12 2l8 10-8 10-8-10z',
  clubs: 'M8.5 9.5a4.5 4.5 0 1 1 7 0a4.6 4.6 0 1 1-2.5 7L15 22H9l2-5.5a4.6 4.6 0 1 1-2.5-7z',
  RUG_PULL: 'M2 4l7 7 4-4 6 8 3-2v9h-9l3-3-3.5-5-3.5 4-7-7z',
  AIRDROP: 'M2 11a10 9 0 0 1 20 0l-7 6v5H9v-5zM6 11l5 5V11zM13 11v5l5-5z',
  VAMPIRE: 'M2 4q10 5 20 0v5l-2 .7L17.5 21 15 11H9L6.5 21 4 9.7 2 9z',
  MULTIPLIER: 'M12 2l3 7 7 .5-5.5 4.7L18.5 22 12 17.5 5.5 22l2-7.8L2 9.5 9 9z',
}

/** Each kind and suit has a shape and a name of its own, so its colour adds nothing that is needed. */
function Face({ card, isFatal }: { card: DescribedCard; isFatal: boolean }): JSX.Element {
  const picture = card.kind === 'ALPHA' ? (suits[card.suit] ?? 'spades') : card.kind
  const name = nameOfCard(card.id) + (isFatal ? ', a second of its value' : '')
  return (
    <li class={`face ${picture.toLowerCase()}${isFatal ? ' fatal' : ''}`} title={name}>
      <span class="unseen">{name}</span>
      <b aria-hidden="true">{card.name}</b>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={drawings[picture]} />
      </svg>
    </li>
  )
}

type Props = { name: string; cards: readonly DescribedCard[]; isHand?: boolean; isOwedOne?: boolean }

/** A row of cards. In a hand, the one that busts it is marked, and one that the dealer still owes lies face down. */
export function Cards({ name, cards, isHand = false, isOwedOne }: Props): JSX.Element {
  const repeats = (card: DescribedCard, index: number): boolean =>
    card.kind === 'ALPHA' && cards.slice(0, index).some((earlier) => earlier.name === card.name)
  return (
    <ul class="faces" aria-label={name}>
      {cards.map((card, index) => (
        <Face key={card.id} card={card} isFatal={isHand && repeats(card, index)} />
      ))}
      {(isOwedOne || cards.length === 0) && (
        <li class={isOwedOne ? 'face down' : 'face blank'}>
          <span class="unseen">{isOwedOne ? 'A card that the dealer owes' : 'No card'}</span>
        </li>
      )}
    </ul>
  )
}
