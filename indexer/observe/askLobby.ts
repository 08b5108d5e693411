import pLimit from 'p-limit'
import { type Address, decodeFunctionResult, encodeFunctionData, type Hex, zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import { readWaits } from '../../chain/readWaits.js'
import type { ClaimQuoteRow, WaitRow } from '../../db/tables.js'
import { type LobbyHeader, pvpHubAbi } from '../../engine/index.js'
import { decodeOrNot } from './askContracts.js'

export type Answer = { waits: WaitRow[]; quotes: ClaimQuoteRow[]; problem: string | null }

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

/** The claims that the game quotes among these ids. */
export async function askQuotes(view: View, hub: Address, lobbyId: bigint, claimIds: Hex[]): Promise<ClaimQuoteRow[]> {
  const call = { abi: pvpHubAbi, functionName: 'getClaim' } as const
  const answers = await pLimit(4).map(claimIds, async (claimId) => {
    const result = await view(hub, encodeFunctionData({ ...call, args: [lobbyId, claimId, '0x'] }))
    const quote = decodeOrNot(result, (data) => decodeFunctionResult({ ...call, data }))
    if (!quote?.valid || quote.amount === 0n || quote.recipient === zeroAddress) return []
    return [{ lobbyId, claimId, recipient: quote.recipient.toLowerCase() as Address, amount: quote.amount }]
  })
  return answers.flat()
}
