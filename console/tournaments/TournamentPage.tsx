import type { JSX } from 'preact'
import { useChainTime } from '../api/chainTime.js'
import { POLL_MS, useLive, useQuery } from '../api/useAnswer.js'
import { DivergenceTable } from '../divergences/DivergencesPage.js'
import { counted } from '../format/words.js'
import {
  type CallOffReason,
  dutiesQuery,
  type TournamentFragment,
  tournamentSubscription,
} from '../generated/operations.js'
import { href } from '../router.js'
import { Notice } from '../ui/Badge.js'
import { Card, Empty, Heading } from '../ui/Card.js'
import { DutyTable } from '../ui/DutyTable.js'
import { Loaded } from '../ui/Loaded.js'
import { nameOfGame, Verdict } from '../ui/lobbyParts.js'
import { useCursor } from '../ui/Pager.js'
import { Countdown } from '../ui/Time.js'
import { Bracket } from './Bracket.js'
import { nameOfRound } from './layOutBracket.js'
import { PrizesCard, StandingsCard, TermsCard } from './tournamentCards.js'
import { ProfileLink, Status } from './tournamentParts.js'

type Props = { tournament: TournamentFragment }

const callOffReasons: Record<CallOffReason, string> = {
  UNFILLED: 'Too few had joined when entry closed.',
  NO_RANDOMNESS: 'Its draw got no randomness.',
  STALLED: 'It stood still for over a week.',
}

/** Where it stands, in a sentence that a screen reader hears whenever it changes. */
function Headline({ tournament }: Props): JSX.Element {
  const { status, standings, winner, callOffReason, rounds, round, roundCount, playerCount, terms } = tournament
  const champion = standings.find(({ address }) => address === winner)
  if (champion)
    return (
      <>
        Won by <ProfileLink {...champion} />
      </>
    )
  if (callOffReason) return <>{callOffReasons[callOffReason]} Entry fees go back.</>
  if (status === 'OPEN') return <>{`${playerCount} of ${counted(terms.size, 'player')} joined`}</>
  if (status === 'DRAWING') return <>Entry has closed, and the seeds are being drawn</>
  const undecided = rounds.at(-1)?.matches.filter(({ isDecided }) => !isDecided).length ?? 0
  return <>{`${nameOfRound(round, roundCount)}: ${counted(undecided, 'match', 'matches')} to be decided`}</>
}

function NoBracket({ tournament: { status, playerCount, terms } }: Props): JSX.Element {
  const now = useChainTime()
  if (status === 'CALLED_OFF') return <Empty>No round was paired.</Empty>
  if (status !== 'OPEN') return <Empty>The bracket will appear here as soon as the draw has its randomness.</Empty>
  if (playerCount === terms.size) return <Empty>It is full, and anyone may start it.</Empty>
  if (now !== null && now >= Number(terms.closesAt))
    return (
      <Empty>Entry has closed, and anyone may {playerCount < terms.minPlayers ? 'call it off' : 'start it'}.</Empty>
    )
  return (
    <Empty>
      It starts once it is full, or <Countdown to={terms.closesAt} /> if at least {terms.minPlayers} have joined.
    </Empty>
  )
}

function Duties({ tournament: { id, blockNumber } }: Props): JSX.Element {
  const answer = useQuery(dutiesQuery, { tournamentId: id, after: useCursor('duties') }, POLL_MS, blockNumber)
  return (
    <Card title="The keeper’s duties">
      <Loaded answer={answer}>
        {({ duties }) => (
          <DutyTable name="Duties" page={duties} param="duties" empty="Nothing has fallen due in it." isOfOneLobby />
        )}
      </Loaded>
    </Card>
  )
}

function Tournament({ tournament }: Props): JSX.Element {
  const { rounds, roundCount, replay, divergences } = tournament
  const isPaired = rounds.length > 0 && roundCount !== null
  const { nodes, totalCount } = divergences
  return (
    <>
      {replay.status === 'DIVERGED' && (
        <Notice tone="bad">The chain and the replay disagree about this tournament.</Notice>
      )}
      {totalCount > 0 && (
        <Card title="Divergences" aside={totalCount > nodes.length && `The first ${nodes.length} of ${totalCount}`}>
          <DivergenceTable rows={nodes} />
        </Card>
      )}
      <Card title="Bracket" aside={isPaired && 'Seed 0 is the best'}>
        <p class="headline" role="status">
          <Headline tournament={tournament} />
        </p>
        {isPaired ? <Bracket tournament={tournament} roundCount={roundCount} /> : <NoBracket tournament={tournament} />}
      </Card>
      <div class="columns">
        <StandingsCard tournament={tournament} />
        <PrizesCard tournament={tournament} />
      </div>
      <TermsCard tournament={tournament} />
      <Duties tournament={tournament} />
    </>
  )
}

export function TournamentPage({ id }: { id: string }): JSX.Element {
  const answer = useLive(tournamentSubscription, { id })
  const tournament = answer.data?.tournament.tournament
  const best = tournament && (
    <a href={href('/profiles', { game: tournament.game.address })}>This game’s best profiles</a>
  )
  return (
    <>
      <Heading title={`${tournament ? `${nameOfGame(tournament.game)} tournament` : 'Tournament'} ${id}`} aside={best}>
        {tournament && (
          <span class="row">
            <Status {...tournament} />
            <Verdict status={tournament.replay.status} />
          </span>
        )}
      </Heading>
      <Loaded answer={answer}>
        {() =>
          tournament ? (
            <Tournament tournament={tournament} />
          ) : (
            <Empty>There is no tournament {id}. If it is created, it will appear here by itself.</Empty>
          )
        }
      </Loaded>
    </>
  )
}
