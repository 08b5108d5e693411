import type { JSX } from 'preact'
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import { useLive } from '../api/useAnswer.js'
import { href } from '../router.js'
import { Amount } from '../ui/Amount.js'
import { Notice } from '../ui/Badge.js'
import { Card } from '../ui/Card.js'
import type { Wallet } from './createWallet.js'
import { seatStake } from './devRoutes.js'
import { seatSubscription } from './generated/operations.js'
import { Happenings } from './Happenings.js'
import { holdInView } from './holdInView.js'
import { callHub, enterLobby, joinLobby, playMove } from './hubCalls.js'
import { type Choice, listChoices } from './listChoices.js'
import { Moves } from './Moves.js'
import { arrivingAt, hasEnded, matchOf, type SeatedLobby } from './seatedLobby.js'
import { hasWalkedAway, noteWalkedAway } from './storage.js'
import { Deadlines, headlineOf } from './Turn.js'
import { Refusal, useAction } from './useAction.js'
import { WalletLine } from './WalletLine.js'

const CATCH_UP_TRIES = 40
const CATCH_UP_PAUSE_MS = 50

function Seat({
  wallet,
  lobby,
  error,
}: {
  wallet: Wallet
  lobby: SeatedLobby
  error?: string | undefined
}): JSX.Element {
  const { viewer, token } = lobby
  const action = useAction()
  const [isAway, setAway] = useState(() => hasWalkedAway(matchOf(lobby)))
  const choices = useMemo(() => listChoices(lobby, wallet), [lobby, wallet])
  const headline = useRef<HTMLParagraphElement>(null)
  const shownBlock = useRef(0n)
  shownBlock.current = BigInt(lobby.blockNumber)

  // On a phone the board fills the screen, and the visitor's clock is about to run.
  useEffect(() => {
    if (arrivingAt.get() !== lobby.id || !headline.current) return undefined
    arrivingAt.set(null)
    headline.current.focus({ preventScroll: true })
    return holdInView(headline.current)
  }, [lobby.id])

  function act(doing: string, send: () => Promise<bigint>): void {
    // The pressed button is about to go. From here, Tab reaches the next move.
    headline.current?.focus({ preventScroll: true })
    action.run(doing, async () => {
      const block = await send()
      // The lobby's update may come a moment after the transaction's, and until then its moves are the old ones.
      for (let tries = 0; tries < CATCH_UP_TRIES && shownBlock.current < block; tries++)
        await new Promise((resolve) => setTimeout(resolve, CATCH_UP_PAUSE_MS))
    })
  }

  function play({ stake, data }: Choice): void {
    if (stake === undefined) act('Sending your move…', () => playMove(wallet, lobby.id, data))
    else act('Paying…', () => enterLobby(wallet, lobby.id, BigInt(stake), data))
  }

  function toggleAway(): void {
    noteWalkedAway(matchOf(lobby), !isAway)
    setAway(!isAway)
  }

  const about = { lobby, visitor: wallet.address }
  const [isBusy, isOver] = [action.doing !== null, hasEnded(lobby)]
  const isPlaying = viewer.stake !== '0' && !isOver
  const stake = viewer.stake === '0' ? seatStake(wallet.dev, lobby) : undefined
  const nickname = lobby.participants.nodes.find(({ address }) => address === wallet.address)?.nickname
  const leaving = isPlaying && viewer.seat !== null && (
    <button type="button" class="play-leave" onClick={toggleAway}>
      {isAway ? 'Come back' : 'Walk away'}
    </button>
  )

  return (
    <Card title="Your seat" aside={isOver ? <a href={href('/')}>Play again</a> : leaving}>
      <p class="play-headline" role="status" tabIndex={-1} ref={headline}>
        {action.doing ?? headlineOf(about, isAway)}
      </p>
      {error && <Notice tone="warn">This may be incomplete or out of date. {error}</Notice>}
      {isPlaying && !isAway && <Moves lobby={lobby} choices={choices} isBusy={isBusy} onPlay={play} />}
      {/* They may come a moment after the moves, and must not shift those under a finger. */}
      {isPlaying && <Deadlines {...about} />}
      <div class="row play-money">
        {stake !== undefined && (
          <button
            type="button"
            class="primary"
            aria-disabled={isBusy}
            onClick={() => act('Paying your stake…', () => joinLobby(wallet, lobby.id))}
          >
            Take a seat for <Amount value={stake} token={token} />
          </button>
        )}
        {viewer.collectables?.map(
          ({ kind, claimId, amount, call }) =>
            call && (
              <button
                key={`${kind}${claimId}`}
                type="button"
                class="primary"
                aria-disabled={isBusy}
                onClick={() => act('Collecting…', () => callHub(wallet, call))}
              >
                Collect <Amount value={amount} token={token} />
              </button>
            ),
        )}
      </div>
      <Refusal action={action} />
      <Happenings {...about} />
      <WalletLine wallet={wallet} nickname={nickname} token={token} asOf={`${lobby.held} ${viewer.stake}`} />
    </Card>
  )
}

/** Nothing, unless the visitor has entered this lobby or could. The faucet gives only the dev token. */
export function SeatCard({ wallet, lobbyId }: { wallet: Wallet; lobbyId: string }): JSX.Element | null {
  const { data, error } = useLive(seatSubscription, { id: lobbyId, address: wallet.address })
  const lobby = data?.lobby.lobby
  if (!lobby || lobby.token.address !== wallet.dev.token) return null
  if (lobby.viewer.stake === '0' && !(lobby.viewer.canJoin && lobby.entryStake !== null)) return null
  return <Seat key={matchOf(lobby)} wallet={wallet} lobby={lobby} error={error} />
}
