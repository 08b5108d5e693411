import type { JSX } from 'preact'
import type { RpsPick } from '../../engine/games/rps/rpsPick.js'
import type { RpsSeatView, RpsView } from '../../engine/games/rps/rpsView.js'
import { sentenceCase } from '../format/words.js'
import { type AsJson, type BoardProps, SeatName } from './SeatName.js'

type Picture = RpsPick | 'SEALED' | 'OPEN'

const drawings: Record<Picture, string> = {
  ROCK: 'M7 30l5-14 13-7 13 7 4 15-8 8H14zM12 16l10 7 16-7M22 23l-3 16M22 23l20 8',
  PAPER: 'M12 6h17l8 8v28H12zM29 6v8h8M18 22h13M18 28h13M18 34h8',
  SCISSORS:
    'M18 32L35 6M30 32L13 6M9 36a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M28 36a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0',
  SEALED: 'M12 22h24v19H12zM17 22v-7a7 7 0 0 1 14 0v7M24 29v5',
  OPEN: 'M13 24h2M23 24h2M33 24h2',
}

function handOf({ pick, lastPick, owes, player }: RpsSeatView, stage: RpsView['stage']): [Picture, string] {
  if (pick) return [pick, sentenceCase(pick)]
  if (stage === null) return lastPick ? [lastPick, sentenceCase(lastPick)] : ['OPEN', player ? 'No pick' : 'Waiting']
  if (owes === 'COMMIT') return ['OPEN', 'Choosing']
  return ['SEALED', owes ? 'Sealed, to reveal' : 'Sealed']
}

export function RpsBoard({ lobby }: BoardProps): JSX.Element {
  const { round, lastRound, winsNeeded, stage, seats } = lobby.view as AsJson<RpsView>
  return (
    <>
      <p class="muted">
        {round > 0 && `Round ${round} of at most ${lastRound}. `}The first to {winsNeeded} wins.
      </p>
      <div class="table-top two">
        {seats.map((one, seat) => {
          const [picture, caption] = handOf(one, stage)
          return (
            <div key={seat} class={one.owes ? 'place acts' : 'place'}>
              <SeatName lobby={lobby} seat={seat} player={one.player} />
              <div class="hand">
                <svg viewBox="0 0 48 48" aria-hidden="true">
                  <path d={drawings[picture]} />
                </svg>
                <strong>{caption}</strong>
                <p>
                  <span class="score">{one.wins}</span> <span class="muted">of {winsNeeded}</span>
                </p>
                {stage && one.lastPick && <span class="muted">Last round: {one.lastPick.toLowerCase()}</span>}
              </div>
            </div>
          )
        })}
      </div>
    </>
  )
}
