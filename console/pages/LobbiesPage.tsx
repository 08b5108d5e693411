import type { JSX } from 'preact'
import { POLL_MS, useLive, useQuery } from '../api/useAnswer.js'
import { counted } from '../format/words.js'
import {
  choicesQuery,
  type LobbyFilter,
  type LobbyOrder,
  laterLobbiesQuery,
  lobbiesSubscription,
} from '../generated/operations.js'
import { TakeASeat } from '../play/index.js'
import { choiceOf, setParams, usePlace } from '../router.js'
import { symbolOf } from '../ui/Amount.js'
import { Card, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { LobbyTable } from '../ui/LobbyTable.js'
import { gameOptions } from '../ui/lobbyParts.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { optionsOf, Select } from '../ui/Select.js'

const playing = ['IN_PROGRESS', 'WAITING_RANDOMNESS', 'WAITING_PLAYER_ACTION'] as const

const shows = {
  live: 'Live',
  open: 'Open',
  playing: 'In play',
  resolved: 'Resolved',
  cancelled: 'Cancelled',
  stuck: 'Stuck',
  all: 'All',
}

const filters: Record<keyof typeof shows, LobbyFilter> = {
  live: { phases: ['WAITING_FOR_PLAYERS', ...playing] },
  open: { phase: 'WAITING_FOR_PLAYERS' },
  playing: { phases: [...playing] },
  resolved: { phase: 'RESOLVED' },
  cancelled: { phase: 'CANCELLED' },
  stuck: { stuck: true },
  all: {},
}

const orders: Record<LobbyOrder, string> = {
  ID_DESC: 'Newest',
  ID_ASC: 'Oldest',
  POT_DESC: 'Largest pot',
  POT_ASC: 'Smallest pot',
  DEADLINE_ASC: 'Next deadline',
}

export function LobbiesPage(): JSX.Element {
  const { params } = usePlace()
  const after = useCursor()
  const show = choiceOf(params.get('show'), shows) ?? 'live'
  const orderBy = choiceOf(params.get('order'), orders) ?? 'ID_DESC'
  const [game = '', token = ''] = ['game', 'token'].map((name) => params.get(name)?.trim().toLowerCase())
  const where = { ...filters[show], game: game || null, token: token || null }

  const choices = useQuery(choicesQuery, {}, POLL_MS).data
  // Only a first page can be subscribed to. It is followed all the while, so that going back to it is instant.
  const first = useLive(lobbiesSubscription, { where, orderBy })
  const later = useQuery(laterLobbiesQuery, after ? { where, orderBy, after } : null, POLL_MS)
  const firstPage = first.data?.lobbies.lobbies
  const answer = after
    ? { ...later, data: later.data?.lobbies ?? (later.isLoading ? firstPage : undefined) }
    : { ...first, data: firstPage }

  const choose = (name: string) => (value: string) => setParams({ [name]: value, after: null })
  const tokens = choices?.tokens.nodes.map((one) => [one.address, symbolOf(one)] as const) ?? []
  return (
    <>
      <Heading title="Lobbies" />
      <TakeASeat />
      <Card title={`${shows[show]} lobbies`} aside={answer.data && counted(answer.data.totalCount, 'lobby', 'lobbies')}>
        <div class="filters">
          <Select label="Show" value={show} options={optionsOf(shows)} onChange={choose('show')} />
          <Select label="Game" value={game} options={gameOptions(choices?.games.nodes)} onChange={choose('game')} />
          <Select label="Token" value={token} options={[['', 'All tokens'], ...tokens]} onChange={choose('token')} />
          <Select label="Order" value={orderBy} options={optionsOf(orders)} onChange={choose('order')} />
        </div>
        <Loaded answer={answer}>
          {(page) => (
            <>
              <LobbyTable
                name="Lobbies"
                rows={page.nodes}
                empty="No lobby matches. One that does will appear here by itself."
              />
              <Pager page={page} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  )
}
