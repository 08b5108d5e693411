import type { JSX } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { useStore } from '../api/createStore.js'
import { reorgedAt } from '../api/socket.js'
import { POLL_MS, useLive, useQuery } from '../api/useAnswer.js'
import { Board } from '../boards/Board.js'
import { builtInRules, wordsOf } from '../boards/gameWords.js'
import { sentenceCase } from '../format/words.js'
import { dutiesQuery, type MatchFragment, matchSubscription, pastQuery } from '../generated/operations.js'
import { PlayPanel } from '../play/index.js'
import { href, usePlace } from '../router.js'
import { PartOfTournament } from '../tournaments/PartOfTournament.js'
import { isDraw } from '../tournaments/tournamentParts.js'
import { Nicknames, Roles } from '../ui/Account.js'
import { Badge, Finality, Notice } from '../ui/Badge.js'
import { Card, Empty, Heading } from '../ui/Card.js'
import { DevelopmentKey } from '../ui/DevelopmentKey.js'
import { DutyTable } from '../ui/DutyTable.js'
import { Loaded } from '../ui/Loaded.js'
import { hasEnded, nameOfGame, Phase, Verdict } from '../ui/lobbyParts.js'
import { useCursor } from '../ui/Pager.js'
import { DealsCard } from './DealsCard.js'
import { DetailsCard, WaitsCard } from './factCards.js'
import { LedgerCard } from './LedgerCard.js'
import { MoneyCard, NoMoneyCard } from './MoneyCard.js'
import { RunEventsCard } from './RunEventsCard.js'
import { Scrubber } from './Scrubber.js'

/** A drag or a held key passes many steps, and each would count against the API's rate limit. */
const SETTLE_MS = 70

function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}

function Duties({ lobbyId, version }: { lobbyId: string; version: string }): JSX.Element {
  const answer = useQuery(dutiesQuery, { lobbyId, after: useCursor('duties') }, POLL_MS, version)
  return (
    <Card title="The keeper’s duties">
      <Loaded answer={answer}>
        {({ duties }) => (
          <DutyTable
            name="Duties"
            page={duties}
            param="duties"
            empty="Nothing has fallen due in this lobby."
            isOfOneLobby
          />
        )}
      </Loaded>
    </Card>
  )
}

function Warnings({ lobby: { id, game, stuck, replay, problem } }: { lobby: MatchFragment }): JSX.Element {
  return (
    <>
      {game.developmentKey && <DevelopmentKey />}
      {stuck && (
        <Notice tone="bad">
          <span>
            <strong>This pot is stuck.</strong> <bdi>{stuck.reason}</bdi>
          </span>
        </Notice>
      )}
      {replay.status === 'DIVERGED' && (
        <Notice tone="bad">
          <span>
            The chain and the replay disagree about this match.{' '}
            <a href={href('/divergences', { lobby: id })}>See where</a>
          </span>
        </Notice>
      )}
      {problem && (
        <Notice tone="warn">
          <span>
            Its game’s answer could not be used. <bdi>{problem}</bdi>
          </span>
        </Notice>
      )}
    </>
  )
}

function Match({ lobby }: { lobby: MatchFragment }): JSX.Element {
  const { id } = lobby
  const asked = usePlace().params.get('step')?.trim() ?? ''
  const step = /^\d+$/.test(asked) && Number(asked) < lobby.step ? Number(asked) : null
  const settled = useSettled(step)
  const reorg = useStore(reorgedAt)
  const past = useQuery(pastQuery, settled === null ? null : { id, step: settled }, undefined, reorg)
  const shown = (step !== null && past.data?.lobby) || lobby
  const version = [lobby.blockNumber, lobby.step, lobby.held, lobby.final, reorg].join()
  const nicknames = new Map(lobby.participants.nodes.map(({ address, nickname }) => [address, nickname]))
  const roles = wordsOf(lobby)?.roles(lobby.view, lobby.participants.nodes) ?? new Map<string, string>()
  const isFree = lobby.pot === '0' && (lobby.entryStake === '0' || isDraw(lobby.game))
  const state = (
    <>
      {shown.outcome && <bdi>{sentenceCase(shown.outcome.reason)}</bdi>}
      {shown.historical && <Badge tone="warn">As of step {shown.step}</Badge>}
    </>
  )
  return (
    <Nicknames.Provider value={nicknames}>
      <Roles.Provider value={roles}>
        <Warnings lobby={lobby} />
        <PartOfTournament lobby={lobby} />
        <div class="columns match">
          <div class="stack">
            <Card title="Board" aside={state}>
              <Scrubber step={step} last={lobby.step} />
              <Loaded answer={{ ...past, data: past.error ? undefined : shown }}>
                {(moment) => <Board lobby={moment} />}
              </Loaded>
            </Card>
            {/* Hidden, and not removed: a look at the past must not lose a move that is on its way. */}
            <div class="play" hidden={step !== null}>
              <PlayPanel lobbyId={id} />
            </div>
          </div>
          <div class="stack">
            {!hasEnded(shown.phase) && <WaitsCard lobby={shown} />}
            {builtInRules(lobby.game) === 'pushflip' && <DealsCard lobby={lobby} step={settled} version={version} />}
            {isFree ? <NoMoneyCard lobby={lobby} /> : <MoneyCard lobby={shown} />}
          </div>
        </div>
        {!!lobby.runs?.length && lobby.game.engine && <RunEventsCard lobby={lobby} step={settled} version={version} />}
        <DetailsCard lobby={lobby} />
        <LedgerCard lobby={lobby} step={step} version={version} />
        <Duties lobbyId={id} version={version} />
      </Roles.Provider>
    </Nicknames.Provider>
  )
}

export function MatchPage({ id }: { id: string }): JSX.Element {
  const answer = useLive(matchSubscription, { id })
  const lobby = answer.data?.lobby.lobby
  return (
    <>
      <Heading title={`${lobby ? nameOfGame(lobby.game) : 'Lobby'} #${id}`}>
        {lobby && (
          <span class="row">
            <Phase phase={lobby.phase} />
            <Verdict status={lobby.replay.status} />
            <Finality isFinal={lobby.final} />
          </span>
        )}
      </Heading>
      <Loaded answer={answer}>
        {() =>
          lobby ? (
            <Match lobby={lobby} />
          ) : (
            <Empty>There is no lobby #{id}. If it opens, it will appear here by itself.</Empty>
          )
        }
      </Loaded>
    </>
  )
}
