import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { counted } from '../format/words.js'
import { choicesQuery, type TournamentFilter, tournamentsQuery } from '../generated/operations.js'
import { choiceOf, href, setParams, usePlace } from '../router.js'
import { Card, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { gameOptions } from '../ui/lobbyParts.js'
import { useCursor } from '../ui/Pager.js'
import { optionsOf, Select } from '../ui/Select.js'
import { TournamentTable } from './TournamentTable.js'
import { isDraw } from './tournamentParts.js'

const shows = { all: 'All', open: 'Open', playing: 'Under way', finished: 'Finished', off: 'Called off' }

const filters: Record<keyof typeof shows, TournamentFilter> = {
  all: {},
  open: { status: 'OPEN' },
  playing: { statuses: ['DRAWING', 'PLAYING'] },
  finished: { status: 'FINISHED' },
  off: { status: 'CALLED_OFF' },
}

export function TournamentsPage(): JSX.Element {
  const { params } = usePlace()
  const show = choiceOf(params.get('show'), shows) ?? 'all'
  const game = params.get('game')?.trim().toLowerCase() ?? ''
  const games = useQuery(choicesQuery, {}, POLL_MS).data?.games.nodes.filter((one) => !isDraw(one))
  const where = { ...filters[show], game: game || null }
  const answer = useQuery(tournamentsQuery, { where, after: useCursor() }, POLL_MS)
  const choose = (name: string) => (value: string) => setParams({ [name]: value, after: null })
  return (
    <>
      <Heading title="Tournaments" aside={<a href={href('/profiles', { game })}>The best profiles</a>} />
      <Card title="Newest first" aside={answer.data && counted(answer.data.tournaments.totalCount, 'tournament')}>
        <div class="filters">
          <Select label="Show" value={show} options={optionsOf(shows)} onChange={choose('show')} />
          <Select label="Game" value={game} options={gameOptions(games)} onChange={choose('game')} />
        </div>
        <Loaded answer={answer}>
          {({ tournaments }) => (
            <TournamentTable
              page={tournaments}
              empty="No tournament matches. One that does will appear here by itself."
            />
          )}
        </Loaded>
      </Card>
    </>
  )
}
