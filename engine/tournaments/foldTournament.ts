import type { Address } from 'viem'
import { emptyRecord, type ProfileRecord, type TournamentEntry, type TournamentEventOf } from './tournamentEvents.js'
import type { Entrant, MatchLobby, ProfileChange, TournamentHeader, TournamentMatch } from './tournamentRows.js'

export type TournamentRows = {
  header: TournamentHeader
  entrants: Entrant[]
  matches: TournamentMatch[]
  lobbies: MatchLobby[]
  profileChanges: ProfileChange[]
}

type Folding = TournamentRows & {
  records: Map<bigint, ProfileRecord>
  /** The event at hand, as each row that it changes must name it. */
  at: Pick<Entrant, 'tournamentId' | 'position' | 'blockNumber'>
  /** The result that the changes of record which follow it come from. */
  last?: { lobbyId: bigint; isDrawn: boolean; advancing: Address | null }
}

/**
 * From one tournament's events, in order, to all its rows; `undefined` if they do not create it. It records what the
 * contract said, and the replay checks it.
 *
 * @param brought By profile id, the record that each profile had when it joined. One that is left out had none.
 * @example
 * const { header, matches } = foldTournament(entries.filter(({ event }) => event.tournamentId === 7n))
 */
export function foldTournament(
  entries: readonly TournamentEntry[],
  brought: ReadonlyMap<bigint, ProfileRecord> = new Map(),
): TournamentRows | undefined {
  let folding: Folding | undefined
  for (const entry of entries) {
    const { event, position, blockNumber } = entry
    if (event.name === 'CreationSet') continue
    const at = { tournamentId: event.tournamentId, position, blockNumber }
    if (event.name === 'TournamentCreated') {
      const lists = { entrants: [], matches: [], lobbies: [], profileChanges: [] }
      folding = { header: create(entry, event), ...lists, records: new Map(brought), at }
    } else if (folding) {
      folding.at = at
      Object.assign(folding.header, { position, blockNumber })
      apply(folding, entry)
    }
  }
  if (!folding) return undefined
  const { header, entrants, matches, lobbies, profileChanges } = folding
  const unpaid = entrants.reduce((sum, { award, paidTo }) => (paidTo === null ? sum + award : sum), 0n)
  header.held = header.endedAt === null ? header.pool : unpaid
  header.playerCount = entrants.length
  header.escrowed = entrants.filter(({ isHome }) => !isHome).length
  return { header, entrants, matches, lobbies, profileChanges }
}

function create(entry: TournamentEntry, event: TournamentEventOf<'TournamentCreated'>): TournamentHeader {
  const { position, blockNumber, transactionHash } = entry
  return {
    ...event.terms,
    id: event.tournamentId,
    position,
    blockNumber,
    transactionHash,
    creator: event.creator,
    createdAt: event.timestamp,
    status: 'OPEN',
    playerCount: 0,
    pool: 0n,
    held: 0n,
    escrowed: 0,
    round: 0,
    progressAt: event.terms.closesAt,
    drawLobbyId: null,
    randomness: null,
    winner: null,
    callOffReason: null,
    endedAt: null,
  }
}

// The functions below write to `folding`, which is the fold's own.

function apply(folding: Folding, entry: TournamentEntry): void {
  const { header, entrants, last } = folding
  const { event } = entry
  const { timestamp } = event
  switch (event.name) {
    case 'PlayerJoined':
      join(folding, event)
      noteChange(folding, entry, event.profileId, 'JOINED')
      break
    case 'DrawRequested':
      change(header, { status: 'DRAWING', drawLobbyId: event.lobbyId, progressAt: timestamp })
      break
    case 'Seeded':
      change(header, { status: 'PLAYING', randomness: event.randomness, progressAt: timestamp })
      for (const [seed, player] of event.players.entries()) changeEntrant(folding, player, { seed })
      break
    case 'RoundStarted':
      startRound(folding, event)
      break
    case 'MatchOpened':
      openMatch(folding, event)
      break
    case 'MatchRecorded':
      recordResult(folding, event)
      break
    case 'RecordChanged': {
      const outcome = last?.isDrawn ? 'DREW' : last?.advancing === event.player ? 'WON' : 'LOST'
      folding.records.set(event.profileId, event.record)
      noteChange(folding, entry, event.profileId, last ? outcome : 'SEEDED', last?.lobbyId)
      break
    }
    case 'TournamentFinished':
      change(header, { status: 'FINISHED', winner: event.ranking[0] ?? null, endedAt: timestamp })
      for (const [index, player] of event.ranking.entries()) {
        changeEntrant(folding, player, { place: index + 1, award: event.prizes[index] ?? 0n })
      }
      break
    case 'TournamentCalledOff':
      change(header, { status: 'CALLED_OFF', callOffReason: event.reason, endedAt: timestamp })
      for (const entrant of entrants) change(entrant, { ...folding.at, award: header.entryFee })
      break
    case 'PlayerPaid':
      changeEntrant(folding, event.player, { paidTo: event.to })
      break
    case 'ProfileReturned':
      changeEntrant(folding, event.player, { isHome: true })
      noteChange(folding, entry, event.profileId, 'RETURNED')
  }
}

function change<Row extends object>(row: Row | undefined, fields: Partial<Row>): void {
  if (row) Object.assign(row, fields)
}

function changeEntrant({ entrants, at }: Folding, player: Address | null, fields: Partial<Entrant>): void {
  const entrant = entrants.find((entrant) => entrant.player === player)
  change(entrant, { ...at, ...fields })
}

function noteChange(
  { profileChanges, records, at }: Folding,
  { event: { timestamp }, transactionHash }: TournamentEntry,
  profileId: bigint,
  kind: ProfileChange['kind'],
  lobbyId: bigint | null = null,
): void {
  const record = records.get(profileId) ?? emptyRecord
  profileChanges.push({ ...at, ...record, profileId, kind, lobbyId, timestamp, transactionHash })
}

function join({ header, entrants, at }: Folding, event: TournamentEventOf<'PlayerJoined'>): void {
  header.pool = event.pool
  entrants.push({
    ...at,
    entry: entrants.length,
    player: event.player,
    profileId: event.profileId,
    joinedAt: event.timestamp,
    seed: null,
    outInRound: null,
    wasAbsent: false,
    place: null,
    award: 0n,
    paidTo: null,
    isHome: false,
  })
}

function startRound(folding: Folding, { round, slots }: TournamentEventOf<'RoundStarted'>): void {
  folding.header.round = round
  // A contract that paired a round twice must not give a match two rows.
  folding.matches = folding.matches.filter((match) => match.round !== round)
  for (let index = 0; index < slots.length / 2; index++) {
    const [first, second] = [slots[index] ?? null, slots.at(-1 - index) ?? null]
    const isDecided = first === null || second === null
    const advancing = isDecided ? (first ?? second) : null
    folding.matches.push({
      ...folding.at,
      round,
      index,
      first,
      second,
      attempts: 0,
      lobbyId: null,
      isDecided,
      advancing,
    })
  }
}

function matchOf(
  { matches }: Folding,
  { round, index }: { round: number; index: number },
): TournamentMatch | undefined {
  return matches.find((match) => match.round === round && match.index === index)
}

function openMatch(folding: Folding, event: TournamentEventOf<'MatchOpened'>): void {
  const { header, lobbies, at } = folding
  const { lobbyId, round, index, attempt, timestamp: openedAt } = event
  const enterBy = openedAt + BigInt(header.showUpSeconds)
  const endBy = enterBy + BigInt(header.matchSeconds)
  header.progressAt = openedAt
  change(matchOf(folding, event), { ...at, attempts: attempt + 1, lobbyId })
  lobbies.push({ ...at, lobbyId, round, index, attempt, openedAt, enterBy, endBy, result: 'PENDING', recordedAt: null })
}

function recordResult(folding: Folding, event: TournamentEventOf<'MatchRecorded'>): void {
  const { header, lobbies, at } = folding
  const { lobbyId, round, result, isDecided, advancing, timestamp } = event
  const match = matchOf(folding, event)
  const lobby = lobbies.find((lobby) => lobby.lobbyId === lobbyId)
  header.progressAt = timestamp
  folding.last = { lobbyId, isDrawn: result === 'DRAWN', advancing }
  change(lobby, { ...at, result, recordedAt: timestamp })
  change(match, { ...at, lobbyId: null, isDecided, advancing })
  if (!match || !isDecided) return
  for (const player of [match.first, match.second]) {
    if (player !== advancing)
      changeEntrant(folding, player, { outInRound: round, wasAbsent: result.endsWith('ABSENT') })
  }
}
