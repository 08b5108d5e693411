import { type Hex, zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import { readWaits } from '../../chain/readWaits.js'
import type { ClaimQuoteRow, WaitRow } from '../../db/tables.js'
import type { LobbyHeader } from '../../engine/index.js'

export type Answer = { waits: WaitRow[]; quotes: ClaimQuoteRow[]; problem: string | null; calledState?: Hex }

export const nothingToWaitFor: Answer = { waits: [], quotes: [], problem: null }

export async function askWaits(view: View, lobby: LobbyHeader): Promise<Answer> {
  const answer = await readWaits(view, lobby)
  if ('problem' in answer) return { ...nothingToWaitFor, problem: answer.problem }
  const waits = answer.waits.map(({ kind, actor, subject, dueAt, forfeitAt }, index) => ({
    lobbyId: lobby.id,
    index,
    kind,
    actor: actor === zeroAddress ? null : actor,
    subject,
    dueAt: dueAt || null,
    forfeitAt: forfeitAt || null,
  }))
  return { ...nothingToWaitFor, waits }
}
