import { expect, it } from 'vitest'
import { foldTournament } from './foldTournament.js'

const terms = { entryFee: 10n, closesAt: 50n, showUpSeconds: 5, matchSeconds: 60 }
const record = (wins, losses, tournaments) => ({ wins, draws: 0, losses, tournaments })
const entriesOf = (events) =>
  events.map(([name, fields], index) => ({
    position: BigInt(index + 1),
    blockNumber: 1n,
    transactionHash: '0x01',
    event: { name, tournamentId: 7n, timestamp: 100n + BigInt(index), ...fields },
  }))

const joined = [
  ['TournamentCreated', { creator: 'owner', terms }],
  ...['a', 'b', 'c'].map((player, entry) => [
    'PlayerJoined',
    { player, entry, profileId: BigInt(entry + 1), pool: BigInt(10 * entry + 10) },
  ]),
]
const played = [
  ...joined,
  ['DrawRequested', { lobbyId: 1n }],
  ['Seeded', { randomness: '0x02', players: ['c', 'a', 'b'] }],
  ['RecordChanged', { player: 'a', profileId: 1n, record: record(4, 0, 3) }],
  ['RoundStarted', { round: 1, slots: ['c', 'a', 'b', null] }],
  ['MatchOpened', { round: 1, index: 1, attempt: 0, lobbyId: 2n }],
  ['MatchRecorded', { round: 1, index: 1, lobbyId: 2n, result: 'FIRST_ABSENT', isDecided: true, advancing: 'b' }],
  ['RecordChanged', { player: 'a', profileId: 1n, record: record(4, 1, 3) }],
  ['ProfileReturned', { player: 'a', profileId: 1n }],
]

it('decides a bye from the start, and puts out a player who stays away', () => {
  const { header, entrants, matches, lobbies } = foldTournament(entriesOf(played))
  expect(header).toMatchObject({ status: 'PLAYING', round: 1, held: 30n, escrowed: 2, progressAt: 109n, position: 12n })
  expect(matches).toMatchObject([
    { first: 'c', second: null, attempts: 0, isDecided: true, advancing: 'c', position: 8n },
    { first: 'a', second: 'b', attempts: 1, lobbyId: null, isDecided: true, advancing: 'b', position: 10n },
  ])
  expect(lobbies).toMatchObject([{ openedAt: 108n, enterBy: 113n, endBy: 173n, result: 'FIRST_ABSENT' }])
  expect(entrants[0]).toMatchObject({ seed: 1, outInRound: 1, wasAbsent: true, isHome: true })
})

it('goes on from the record that a profile brought', () => {
  const { profileChanges } = foldTournament(entriesOf(played), new Map([[1n, record(4, 0, 2)]]))
  expect(profileChanges.filter(({ profileId }) => profileId === 1n)).toMatchObject([
    { kind: 'JOINED', lobbyId: null, ...record(4, 0, 2) },
    { kind: 'SEEDED', lobbyId: null, ...record(4, 0, 3) },
    { kind: 'LOST', lobbyId: 2n, ...record(4, 1, 3) },
    { kind: 'RETURNED', lobbyId: null, ...record(4, 1, 3) },
  ])
})

it('holds the refunds of one that was called off until each is paid', () => {
  const ended = [...joined, ['TournamentCalledOff', { reason: 'STALLED' }], ['PlayerPaid', { player: 'b', to: 'z' }]]
  const { header, entrants } = foldTournament(entriesOf(ended))
  expect(header).toMatchObject({ status: 'CALLED_OFF', callOffReason: 'STALLED', pool: 30n, held: 20n, winner: null })
  expect(entrants.map(({ award, paidTo }) => `${award} ${paidTo}`)).toEqual(['10 null', '10 z', '10 null'])
})

it('has no rows for events that create nothing', () => {
  expect(foldTournament(entriesOf(played.slice(1)))).toBeUndefined()
})
