import type { Address, Hex } from 'viem'
import type { LobbyPhase } from '../generated/resolvers.js'
import type { Scope, Watch } from './readWatch.js'

export type Facts = {
  game: Address
  token: Address
  opener: Address
  key: Hex
  openedAt: bigint
  phase: LobbyPhase
  /** Those of the watched accounts that have a part in it. */
  accounts: Address[]
  /** All that have a part in it. Null if they are too many, or if no subscription reaches players. */
  everyone: Address[] | null
}

/** What a result is known to show. */
export type Shown = {
  lobbies: Set<bigint>
  /** The accounts whose lobbies, or sums of them, it has. */
  players: Set<Address>
}

export type News = {
  /** What happened to each lobby: the tables that were written, and `finality`. */
  lobbies: Map<bigint, Set<string>>
  /** The same for each tournament's own rows. */
  tournaments: Map<bigint, Set<string>>
  /** The tournament of each lobby that changed or is watched, if it has one and any is shown. */
  tournamentOf: Map<bigint, bigint>
  /** The tables of no lobby and no tournament that were written. */
  shared: Set<string>
  /** A lobby has none if it is gone, or if too many changed to ask. */
  facts: Map<bigint, Facts>
  /** The watched transactions that the lobbies reflect. */
  indexed: Set<Hex>
}

/** The sources that only these fields and conditions show. Any other may change anything. */
const shownBy: Record<string, string[] | undefined> = {
  replays: ['replay', 'runs', 'runEvents', 'deals'],
  replay_divergences: ['replay', 'Tournament.divergences'],
  tournament_replays: ['Tournament.replay', 'Tournament.divergences'],
  stuck_lobbies: ['stuck'],
  duties: ['duties'],
  duty_attempts: ['attempts'],
  listings: ['allowed', 'contracts', 'Game.final', 'Token.final'],
  finality: ['final'],
  listing_finality: ['Game.final', 'Token.final'],
}

const shows = ({ names }: Watch, source: string): boolean => shownBy[source]?.some((name) => names.has(name)) ?? true

export const showsListings = ({ names }: Watch): boolean => names.has('allowed')

function fits({ game, token, opener, key, openedFrom, openedTo, accounts }: Scope, facts: Facts): boolean {
  return (
    (game ?? facts.game) === facts.game &&
    (token ?? facts.token) === facts.token &&
    (opener ?? facts.opener) === facts.opener &&
    (key ?? facts.key) === facts.key &&
    (openedFrom ?? facts.openedAt) <= facts.openedAt &&
    (openedTo ?? facts.openedAt) >= facts.openedAt &&
    accounts.every((account) => facts.accounts.includes(account))
  )
}

function concernsTournaments(watch: Watch, { tournaments, lobbies, tournamentOf }: News): boolean {
  const { scope, reach } = watch
  if (!reach) return false
  const own = typeof scope.lobbyId === 'bigint' ? tournamentOf.get(scope.lobbyId) : scope.tournamentId
  const isReached = (id: bigint | undefined): boolean => id !== undefined && (id === own || reach.everyTournament)
  const showsAny = (sources: Set<string>): boolean => [...sources].some((source) => shows(watch, source))
  for (const [id, sources] of tournaments) if ((isReached(id) || reach.profiles) && showsAny(sources)) return true
  for (const [id, sources] of lobbies) {
    // A takeback is news even to one that shows nothing of the lobby, as it must say `reorged`.
    const isShown = (reach.lobbies || sources.has('takebacks')) && isReached(tournamentOf.get(id))
    if (isShown && showsAny(sources)) return true
  }
  return false
}

function concernsPlayers(watch: Watch, shown: Shown | undefined, { lobbies, facts }: News): boolean {
  if (!watch.reachesPlayers) return false
  for (const [id, sources] of lobbies) {
    if (![...sources].some((source) => shows(watch, source))) continue
    if (!shown || sources.has('takebacks') || shown.lobbies.has(id)) return true
    const everyone = facts.get(id)?.everyone
    if (everyone ? everyone.some((account) => shown.players.has(account)) : shown.players.size > 0) return true
  }
  return false
}

/** Whether the news could have changed a subscription's result. `shown` is missing while that is being read. */
export function concerns(watch: Watch, shown: Shown | undefined, news: News): boolean {
  const { subject, scope, names, hash } = watch
  if (subject === 'status') return true
  if (hash) return news.indexed.has(hash)
  if ([...news.shared].some((source) => shows(watch, source))) return true
  if (concernsTournaments(watch, news) || concernsPlayers(watch, shown, news)) return true
  if (subject === 'tournament') return false
  // What else happens to a divergence's lobby is never sent, but outdates what a newcomer would be given.
  const matters = (id: bigint, sources: Iterable<string>): boolean =>
    subject === 'replayDivergences'
      ? [...sources].some(
          (source) => source === 'replay_divergences' || (shown?.lobbies.has(id) !== false && shows(watch, source)),
        )
      : [...sources].some((source) => shows(watch, source))
  if (typeof scope.lobbyId === 'bigint') return matters(scope.lobbyId, news.lobbies.get(scope.lobbyId) ?? [])

  // A lobby beyond the page changes these when it leaves the list's phases.
  const counts = names.has('totalCount') || names.has('hasNextPage')
  for (const [id, sources] of news.lobbies) {
    if (!matters(id, sources)) continue
    const facts = news.facts.get(id)
    // A tournament's divergence may be filed under its draw, whose game is another.
    if (subject === 'replayDivergences' && sources.has('replay_divergences')) return true
    // After a reorg, the facts no longer say whom it concerned.
    if (!facts || sources.has('takebacks') || shown?.lobbies.has(id)) return true
    if (subject === 'player' && !shown) return true
    if (fits(scope, facts) && (counts || !shown || (scope.phases?.includes(facts.phase) ?? true))) return true
  }
  return false
}
