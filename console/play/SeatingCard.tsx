import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { formatDuration } from '../format/formatTime.js'
import { counted } from '../format/words.js'
import { href, navigate } from '../router.js'
import { Amount } from '../ui/Amount.js'
import { Card } from '../ui/Card.js'
import { DevelopmentKey } from '../ui/DevelopmentKey.js'
import { Select } from '../ui/Select.js'
import type { Wallet } from './createWallet.js'
import { askDev, type DevGame } from './devRoutes.js'
import { visitorQuery } from './generated/operations.js'
import { awaitIndexed, joinLobby } from './hubCalls.js'
import { arrivingAt } from './seatedLobby.js'
import { Refusal, useAction } from './useAction.js'
import { WalletLine } from './WalletLine.js'

type Wish = { game?: string; offering?: string; seatCount?: number; clockSeconds?: number }

const named = ({ id, name }: { id: string; name: Record<string, string> }): [string, string] => [
  id,
  name.en ?? Object.values(name)[0] ?? id,
]

function opponents({ houseMultiple }: DevGame, seatCount: number): string {
  if (!houseMultiple) return counted(seatCount - 1, 'bot')
  return seatCount > 2 ? `The House and ${counted(seatCount - 2, 'bot')}` : 'The House'
}

/** Asks the bots for a table, and sits down at it. */
export function SeatingCard({ wallet }: { wallet: Wallet }): JSX.Element | null {
  const { dev, address } = wallet
  const [wish, setWish] = useState<Wish>({})
  const action = useAction()
  const { data } = useQuery(visitorQuery, { address, token: dev.token }, POLL_MS)
  const game = dev.games.find(({ id }) => id === wish.game) ?? dev.games[0]
  const offering = game?.offerings.find(({ id }) => id === wish.offering) ?? game?.offerings[0]
  if (!game || !offering) return null
  const { seatCount = offering.seatCounts[0], clockSeconds = offering.clocks[0] } = wish
  const table = { game: game.id, offering: offering.id, seatCount, clockSeconds }
  const token = data?.tokens.nodes.find((one) => one.address === dev.token)
  const listed = data?.games.nodes.find((one) => one.address === game.address)
  const matches = data?.player.lobbies.nodes ?? []

  async function sitDown(say: (doing: string) => void): Promise<void> {
    const opened = await askDev<{ lobbyId: string; transactionHash: string }>('tables', { address, ...table })
    await awaitIndexed(opened.transactionHash)
    say(`Paying your stake into lobby ${opened.lobbyId}…`)
    await joinLobby(wallet, opened.lobbyId)
    arrivingAt.set(opened.lobbyId)
    navigate(`/lobbies/${opened.lobbyId}`)
  }

  function submit(event: Event): void {
    event.preventDefault()
    action.run('The bots are opening a lobby…', sitDown)
  }

  const stake = token && (
    <span>
      The stake is <Amount value={dev.stake} token={token} /> of play money, from a faucet
    </span>
  )

  return (
    <Card title="Play a bot" aside={stake}>
      <form class="filters play-form" onSubmit={submit}>
        <Select label="Play" value={game.id} options={dev.games.map(named)} onChange={(game) => setWish({ game })} />
        <Select
          label="Offering"
          value={offering.id}
          options={game.offerings.map(named)}
          onChange={(offering) => setWish({ game: game.id, offering })}
        />
        {offering.seatCounts.length > 1 && (
          <Select
            label="Against"
            value={String(seatCount)}
            options={offering.seatCounts.map((count) => [String(count), opponents(game, count)])}
            onChange={(count) => setWish({ ...table, seatCount: Number(count) })}
          />
        )}
        <Select
          label="Clock"
          value={String(clockSeconds)}
          options={offering.clocks.toSorted((a, b) => a - b).map((clock) => [String(clock), formatDuration(clock)])}
          onChange={(clock) => setWish({ ...table, clockSeconds: Number(clock) })}
        />
        <button type="submit" class="primary" aria-disabled={action.doing !== null}>
          Take a seat
        </button>
        <span class="muted play-doing" role="status">
          {action.doing}
        </span>
      </form>
      {listed?.developmentKey && <DevelopmentKey />}
      <Refusal action={action} />
      {matches.length > 0 && (
        <p class="row">
          You are seated in
          {matches.map(({ id, game }) => (
            <a key={id} href={href(`/lobbies/${id}`)}>
              {game.engine?.name ?? 'Lobby'} #{id}
            </a>
          ))}
        </p>
      )}
      <WalletLine wallet={wallet} nickname={data?.player.nickname} token={token} asOf={String(matches.length)} />
    </Card>
  )
}
