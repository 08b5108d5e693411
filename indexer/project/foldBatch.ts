import { markChanged, putOnAgenda } from '../../db/agenda.js'
import { binaryArray } from '../../db/binaryArray.js'
import { type Statement, together } from '../../db/bulkInsert.js'
import {
  foldGovernance,
  foldLobby,
  type GovernanceRows,
  isLive,
  isLobbyEntry,
  type LobbyHeader,
  type LobbyRows,
  type LogEntry,
  type Participant,
  type Refund,
} from '../../engine/index.js'
import * as inserts from './inserts.js'

type Rows = LobbyRows & GovernanceRows

const column = <Row, Key extends keyof Row>(rows: readonly Row[], key: Key): Row[Key][] => rows.map((row) => row[key])

/** A participant's last row in a batch stands for the earlier ones. */
function lastOfEach(participants: readonly Participant[]): Participant[] {
  return [...new Map(participants.map((row) => [`${row.lobbyId}/${row.index}`, row])).values()]
}

function markRefunded(refunds: readonly Refund[]): Statement | undefined {
  if (refunds.length === 0) return undefined
  return {
    sql: `update participants set refunded = true, position = refund.position
      from unnest($1::int8[], $2::text[], $3::int8[]) as refund (lobby_id, participant, position)
      where participants.lobby_id = refund.lobby_id and address = refund.participant::citext`,
    parameters: [
      binaryArray('int8', column(refunds, 'lobbyId')),
      binaryArray('ascii', column(refunds, 'participant')),
      binaryArray('int8', column(refunds, 'position')),
    ],
  }
}

/** Whether a call to the game can tell anything more of this lobby: its waits, or its claims. */
const needsObserving = ({ phase, mode, held }: LobbyHeader): boolean =>
  isLive(phase) || (mode === 'CLAIMABLE' && held > 0n)

const mayNeedKeeping = ({ phase, held }: LobbyHeader): boolean => isLive(phase) || held > 0n

/** An answer about the same state is kept, so that a rebuild asks nothing again. */
function queueObservations(headers: readonly LobbyHeader[]): Statement | undefined {
  if (headers.length === 0) return undefined
  return {
    sql: `insert into observations (lobby_id, state_digest, pending) select unnest($1::int8[]), unnest($2::text[]), true
      on conflict (lobby_id) do update set state_digest = excluded.state_digest, pending = true, problem = null
      where observations.state_digest <> excluded.state_digest`,
    parameters: [binaryArray('int8', column(headers, 'id')), binaryArray('ascii', column(headers, 'stateDigest'))],
  }
}

function dropObservations(headers: readonly LobbyHeader[]): Statement | undefined {
  if (headers.length === 0) return undefined
  const parameters = [binaryArray('int8', column(headers, 'id'))]
  return { sql: 'delete from observations where lobby_id = any($1::int8[])', parameters }
}

/**
 * Folds events into the statements that store their rows: at most two, however many events there are.
 *
 * @param known The header of each lobby that the entries touch and do not open.
 */
export function foldBatch(known: readonly LobbyHeader[], entries: readonly LogEntry[]): (Statement | undefined)[] {
  const headers = new Map(known.map((header) => [header.id, header]))
  const byKind: Record<string, unknown[]> = {}
  for (const entry of entries) {
    const folded = isLobbyEntry(entry) ? foldLobby(headers.get(entry.event.lobbyId), entry) : undefined
    if (folded) headers.set(folded.header.id, folded.header)
    const rows: Record<string, unknown> = folded?.rows ?? foldGovernance(entry)
    for (const kind in rows) {
      byKind[kind] ??= []
      byKind[kind].push(rows[kind])
    }
  }
  const all = <Kind extends keyof Rows>(kind: Kind) => (byKind[kind] ?? []) as NonNullable<Rows[Kind]>[]
  const lobbies = [...headers.values()]
  const refunds = all('refund')
  const written = together([
    inserts.upsertLobbies(lobbies),
    inserts.insertInvitees(all('invitees').flat()),
    inserts.insertContributions(all('contribution')),
    inserts.upsertParticipants(lastOfEach(all('participant'))),
    inserts.insertSteps(all('step')),
    inserts.insertRandomnessRequests(all('randomnessRequest')),
    inserts.insertSettlements(all('settlement')),
    inserts.insertClaims(all('claim')),
    inserts.insertRefunds(refunds),
    inserts.insertListings(all('listing')),
    inserts.insertFeeWithdrawals(all('feeWithdrawal')),
    queueObservations(lobbies.filter(needsObserving)),
    dropObservations(lobbies.filter((header) => !needsObserving(header))),
  ])
  // The agenda is locked after the observations, as in the observer, or the two could deadlock.
  const unfinished = lobbies.filter(mayNeedKeeping)
  const finished = lobbies.filter((header) => !mayNeedKeeping(header))
  return [
    written,
    together([markRefunded(refunds), putOnAgenda(column(unfinished, 'id')), markChanged(column(finished, 'id'))]),
  ]
}
