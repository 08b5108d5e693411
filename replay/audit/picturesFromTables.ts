import type { Db } from '../../db/connect.js'
import { type LobbySelection, lobbiesIn } from '../../db/lobbySelection.js'
import { readLobbyLogs } from '../../db/readLog.js'
import {
  type Claim,
  type Contribution,
  foldLobby,
  isLobbyEntry,
  type LobbyHeader,
  type LogEntry,
  type Participant,
  type Settlement,
} from '../../engine/index.js'
import type { LobbyPicture } from './lobbyPicture.js'

type Rows = { contributions: Contribution[]; participants: Participant[]; settlements: Settlement[]; claims: Claim[] }

const noRows = (): Rows => ({ contributions: [], participants: [], settlements: [], claims: [] })

function picture(
  header: LobbyHeader,
  { contributions, participants, settlements: [settled], claims }: Rows,
): LobbyPicture {
  const { game, token, opener, operator, provider, feeBps, key, config, gameState, phase, step, pot, held } = header
  return {
    ...{ game, token, opener, operator, provider, feeBps, key, config, gameState, phase, step, pot, held },
    mode: header.mode,
    participantCount: header.participantCount,
    contributionCount: header.contributionCount,
    settlement: settled
      ? { mode: settled.mode, winner: settled.winner, fee: settled.fee, distributable: settled.distributable }
      : null,
    contributions: contributions.map(({ participant, amount, positionId, cumulativePot, contributedAt }) => ({
      participant,
      amount,
      positionId,
      cumulativePot,
      contributedAt,
    })),
    participants: participants.map(({ address, totalStake, contributionCount, refunded }) => ({
      address,
      totalStake,
      contributionCount,
      refunded,
    })),
    paidClaimIds: claims.flatMap(({ claimId }) => claimId ?? []),
  }
}

/** One lobby's events, as the projection would have left them. */
function pictureFromLog(entries: readonly LogEntry[]): LobbyPicture | undefined {
  const all = noRows()
  const refunded = new Set<string>()
  let header: LobbyHeader | undefined
  for (const entry of entries.filter(isLobbyEntry)) {
    const folded = foldLobby(header, entry)
    const { contribution, participant, settlement, claim, refund } = folded.rows
    header = folded.header
    if (contribution) all.contributions.push(contribution)
    if (participant) all.participants[participant.index] = participant
    if (settlement) all.settlements.push(settlement)
    if (claim) all.claims.push(claim)
    if (refund) refunded.add(refund.participant)
  }
  for (const participant of all.participants) participant.refunded = refunded.has(participant.address)
  return header && picture(header, all)
}

/**
 * Some lobbies as the read models had them at a position. The indexer does not stop for an audit, so a lobby that has
 * moved on since is taken back to that position from the log.
 */
export async function picturesFromTables(
  db: Db,
  lobbies: LobbySelection,
  position: bigint,
): Promise<Map<bigint, LobbyPicture>> {
  const ofLobbies = lobbies('lobbyId')
  const { cursor, headers, ...tables } = await db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (tx) => ({
      cursor: await tx
        .selectFrom('cursors')
        .select('position')
        .where('name', '=', 'projection')
        .executeTakeFirstOrThrow(),
      headers: await tx.selectFrom('lobbies').selectAll().where(lobbies('id')).execute(),
      contributions: await tx
        .selectFrom('contributions')
        .selectAll()
        .where(ofLobbies)
        .orderBy('contributionId')
        .execute(),
      participants: await tx.selectFrom('participants').selectAll().where(ofLobbies).orderBy('index').execute(),
      settlements: await tx.selectFrom('settlements').selectAll().where(ofLobbies).execute(),
      claims: await tx.selectFrom('claims').selectAll().where(ofLobbies).orderBy('position').execute(),
    }))

  const pictures = new Map<bigint, LobbyPicture>()
  for (const header of headers) {
    const its = <Row extends { lobbyId: bigint }>(rows: Row[]): Row[] =>
      rows.filter(({ lobbyId }) => lobbyId === header.id)
    // A row that claims an event which the projection has not read is wrong, and must not be excused as newer.
    const hasMovedOn = header.position > position && header.position <= cursor.position
    const found = hasMovedOn
      ? pictureFromLog(await readLobbyLogs(db, lobbiesIn([header.id]), position))
      : picture(header, {
          contributions: its(tables.contributions),
          participants: its(tables.participants),
          settlements: its(tables.settlements),
          claims: its(tables.claims),
        })
    if (found) pictures.set(header.id, found)
  }
  return pictures
}
