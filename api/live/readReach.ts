/** How far the tournaments and profiles that an operation selects can lead from its subject. */
export type Reach = {
  /** To the lobbies of a tournament's draw and matches. */
  lobbies: boolean
  /** To a profile, which any tournament may change. */
  profiles: boolean
  everyTournament: boolean
  /** To tournaments in which the subject has no part. */
  strangeTournaments: boolean
}

const viewer = (fields: string): string[] => fields.split(' ').map((field) => `TournamentViewer.${field}`)

const TO_LOBBIES = [
  ...['TournamentLobby.lobby', 'Tournament.drawLobby', 'Tournament.divergences', 'ProfileChange.lobby'],
  ...viewer('action lobby enterBy enterCall'),
]
const TO_PROFILES = ['TournamentEntrant.profile', ...viewer('action profile canJoin joinCall')]
const TO_TOURNAMENTS = ['Player.tournaments', 'Player.profiles', 'Profile.heldBy', 'Profile.history']
const LOBBY_LISTS = ['Player.lobbies', 'Player.waitingLobbies', 'Player.collectables', 'Player.totals']

/** Whether these fields of other accounts than the subject tell of their lobbies. */
export const reachesPlayers = (ofOthers: ReadonlySet<string>): boolean => LOBBY_LISTS.some((list) => ofOthers.has(list))

/**
 * `names` has each selected field as `Type.field`, and `ofOthers` those of other accounts than the subject. `hasOwn`
 * says whether the subject belongs to one tournament at most. There is none if nothing of a tournament or a profile is
 * selected.
 */
export function readReach(
  names: ReadonlySet<string>,
  ofOthers: ReadonlySet<string>,
  hasOwn: boolean,
): Reach | undefined {
  if (![...names].some((name) => /^(Tournament|Profile)\w*\./.test(name))) return undefined
  const selects = (fields: string[]): boolean => fields.some((field) => names.has(field))
  const isStrange = TO_TOURNAMENTS.some((field) => ofOthers.has(field)) || reachesPlayers(ofOthers)
  return {
    lobbies: selects(TO_LOBBIES),
    profiles: selects(TO_PROFILES),
    everyTournament: !hasOwn || selects(TO_TOURNAMENTS) || reachesPlayers(ofOthers),
    strangeTournaments: isStrange || selects(TO_PROFILES),
  }
}
