import type { JSX } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { setChainTime } from '../api/chainTime.js'
import { type Loading, POLL_MS, useLive, useQuery } from '../api/useAnswer.js'
import { DivergencePage } from '../divergences/DivergencePage.js'
import { DivergencesPage } from '../divergences/DivergencesPage.js'
import { divergenceKinds } from '../divergences/divergenceKinds.js'
import { type HealthQuery, healthQuery, type ProgressFragment, progressSubscription } from '../generated/operations.js'
import { MatchPage } from '../match/MatchPage.js'
import { LeaderboardsPage } from '../pages/LeaderboardsPage.js'
import { LobbiesPage } from '../pages/LobbiesPage.js'
import { OperationsPage } from '../pages/OperationsPage.js'
import { PlayerPage } from '../pages/PlayerPage.js'
import { TransactionPage } from '../pages/TransactionPage.js'
import { choiceOf, href, usePlace } from '../router.js'
import { ProfilePage } from '../tournaments/ProfilePage.js'
import { ProfilesPage } from '../tournaments/ProfilesPage.js'
import { TournamentPage } from '../tournaments/TournamentPage.js'
import { TournamentsPage } from '../tournaments/TournamentsPage.js'
import { Notice } from '../ui/Badge.js'
import { Empty, Heading } from '../ui/Card.js'
import { Guarded } from '../ui/Guarded.js'
import { Banners, Pulse } from './Banners.js'
import { Search } from './Search.js'
import { ThemeButton } from './ThemeButton.js'

const sections = {
  lobbies: 'Lobbies',
  tournaments: 'Tournaments',
  divergences: 'Divergences',
  operations: 'Operations',
  leaderboards: 'Leaderboards',
}

function Page({ path, health }: { path: string; health: Loading<HealthQuery> }): JSX.Element {
  const [, , id = '', position = '', kindName = ''] = path.split('/')
  const kind = choiceOf(kindName, divergenceKinds)
  if (path === '/lobbies') return <LobbiesPage />
  if (path === '/divergences') return <DivergencesPage />
  if (path === '/operations') return <OperationsPage health={health} />
  if (path === '/leaderboards') return <LeaderboardsPage />
  if (path === '/tournaments') return <TournamentsPage />
  if (path === '/profiles') return <ProfilesPage />
  if (/^\/tournaments\/\d+$/.test(path)) return <TournamentPage id={id} />
  if (/^\/profiles\/\d+$/.test(path)) return <ProfilePage id={id} />
  if (/^\/lobbies\/\d+$/.test(path)) return <MatchPage id={id} />
  if (/^\/players\/0x[0-9a-f]{40}$/.test(path)) return <PlayerPage address={id} />
  if (/^\/transactions\/0x[0-9a-f]{64}$/.test(path)) return <TransactionPage hash={id} />
  if (/^\/divergences\/\d+\/\d+\/\w+$/.test(path) && kind)
    return <DivergencePage lobbyId={id} position={position} kind={kind} />
  return (
    <>
      <Heading title="No such page" />
      <Empty>
        Check the link, or <a href={href('/')}>see the lobbies</a>.
      </Empty>
    </>
  )
}

/** The later of the socket's word and the poll's: an indexer that has stopped sends nothing. */
function useProgress(polled: ProgressFragment | null | undefined): ProgressFragment | null | undefined {
  const pushed = useLive(progressSubscription, {}).data?.status
  const [progress, setProgress] = useState(polled)
  function take(latest: typeof polled): void {
    if (latest?.chainTime) setChainTime(latest.chainTime)
    if (latest !== undefined) setProgress(latest)
  }
  useEffect(() => take(polled), [polled])
  useEffect(() => take(pushed), [pushed])
  return progress
}

export function App(): JSX.Element {
  const place = usePlace()
  const path = place.path === '/' ? '/lobbies' : place.path.toLowerCase()
  const health = useQuery(healthQuery, {}, POLL_MS)
  const progress = useProgress(health.data?.status)
  const main = useRef<HTMLElement>(null)
  const shown = useRef(path)
  const within = path.replace(/^\/profiles/, '/tournaments')
  // A new page starts at its top, for the eye and for the keyboard, as after any link.
  useLayoutEffect(() => {
    if (shown.current === path) return
    shown.current = path
    main.current?.focus({ preventScroll: true })
    scrollTo(0, 0)
  }, [path])

  return (
    <>
      <header class="top">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <a class="brand" href={href('/')}>
          Potkeeper
        </a>
        <nav aria-label="Pages">
          {Object.entries(sections).map(([section, name]) => (
            <a
              key={section}
              href={href(`/${section}`)}
              aria-current={within.startsWith(`/${section}`) ? 'page' : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <Search />
        <Pulse progress={progress} />
      </header>
      <Banners progress={progress} health={health.data} healthError={health.error} />
      <main ref={main} class="stack" tabIndex={-1}>
        <Guarded key={path} instead={<Notice tone="bad">This page could not be drawn. Reload to try again.</Notice>}>
          <Page path={path} health={health} />
        </Guarded>
      </main>
      <footer class="row">
        <a href="graphql">GraphQL API</a>
        <a href="console/LICENSES.txt">Licences</a>
        <span class="aside">
          <ThemeButton />
        </span>
      </footer>
    </>
  )
}
