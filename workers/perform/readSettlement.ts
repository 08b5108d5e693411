import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { readLobbyLogs } from '../../db/readLog.js'
import { maxSeats, transcriptMoveCodec, transcriptsFromEvents } from '../../engine/index.js'

const END_OF_LOG = 2n ** 63n - 1n

/**
 * The action that settles a seat. It takes only the log, so it is right whatever an engine makes of the match. It throws
 * if the log holds no transcript: a refusal would lead on to voiding the seat.
 */
export async function readSettlement(db: Db, lobbyId: bigint, seat: number): Promise<Hex> {
  const events = (await readLobbyLogs(db, lobbiesIn([lobbyId]), END_OF_LOG)).map(({ event }) => event)
  const { words = [] } = transcriptsFromEvents(events, maxSeats)[seat] ?? {}
  return transcriptMoveCodec.encode({ kind: 'SETTLE', seat, words })
}
