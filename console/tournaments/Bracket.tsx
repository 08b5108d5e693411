import type { JSX } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { TournamentFragment } from '../generated/operations.js'
import { layOutBracket, nameOfRound } from './layOutBracket.js'
import { MatchBox } from './MatchBox.js'

/** Opens at the present round. From then on the place is the reader's, whatever happens. */
function showPresentRound(frame: HTMLElement | null): void {
  const round = frame?.querySelector('[aria-current]')
  const match = round?.querySelector('.live') ?? round?.querySelector('.pairing')
  if (!frame || !match) return
  const [outer, inner] = [frame.getBoundingClientRect(), match.getBoundingClientRect()]
  const toCentre = (offset: number, size: number, room: number): number =>
    offset + size > room ? offset - (room - size) / 2 : 0
  frame.scrollBy(
    toCentre(inner.left - outer.left, inner.width, outer.width),
    toCentre(inner.top - outer.top, inner.height, outer.height),
  )
}

export function Bracket({
  tournament,
  roundCount,
}: {
  tournament: TournamentFragment
  roundCount: number
}): JSX.Element {
  const frame = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => showPresentRound(frame.current), [])
  const entrants = new Map(tournament.standings.map((entrant) => [entrant.address, entrant]))
  const scrolls = { tabIndex: 0, role: 'group', 'aria-label': 'Rounds' } as const
  return (
    <div ref={frame} class="bracket" {...scrolls}>
      <div class="rounds">
        {layOutBracket(tournament.rounds, roundCount).map((matches, before) => {
          const name = nameOfRound(before + 1, roundCount)
          return (
            <div key={name} class="round" aria-current={before + 1 === tournament.round ? 'step' : undefined}>
              <h3>{name}</h3>
              <ol aria-label={name}>
                {matches.map((match) => (
                  <li key={match.index}>
                    <MatchBox match={match} entrants={entrants} />
                  </li>
                ))}
              </ol>
            </div>
          )
        })}
      </div>
    </div>
  )
}
