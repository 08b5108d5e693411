import type { JSX } from 'preact'
import { PlayPanel, TakeASeat } from '../play/index.js'
import { usePlace } from '../router.js'
import { Heading } from '../ui/Card.js'

export function App(): JSX.Element {
  const lobbyId = /^\/lobbies\/(\d+)$/.exec(usePlace().path)?.[1]
  return (
    <main class="stack">
      <Heading title={lobbyId ? `Lobby ${lobbyId}` : 'Lobbies'} />
      {lobbyId ? <PlayPanel key={lobbyId} lobbyId={lobbyId} /> : <TakeASeat />}
    </main>
  )
}
