import pLimit from 'p-limit'
import { type Address, decodeFunctionResult, encodeFunctionData, getAddress, type Hex, zeroAddress } from 'viem'
import type { View } from '../../chain/callView.js'
import { decodeOrNot } from '../../chain/decodeOrNot.js'
import { type HubAccess, tryReading } from '../../chain/hubAccess.js'
import type { ClaimQuoteRow } from '../../db/tables.js'
import { solidityContext } from '../../engine/game/solidityContext.js'
import { type LobbyHeader, pvpGameAbi, type Quote } from '../../engine/index.js'

export type Asker = { view: View; hub: Address; access: HubAccess }

/** For a hub that does not forward the hook. The game may read its caller's ledger, so the hub is the caller. */
async function askGame({ view, hub }: Asker, lobby: LobbyHeader, claimId: Hex): Promise<Quote | undefined> {
  const call = { abi: pvpGameAbi, functionName: 'getClaim', args: [solidityContext(lobby), claimId, '0x'] } as const
  const result = await view(lobby.game, encodeFunctionData(call), hub)
  const quote = decodeOrNot(result, (data) => decodeFunctionResult({ ...call, data }))
  return quote?.valid ? quote : undefined
}

async function askQuote(asker: Asker, lobby: LobbyHeader, claimId: Hex): Promise<Quote | undefined> {
  const { view, hub, access } = asker
  if (!access.readClaim) return askGame(asker, lobby, claimId)
  const read = await tryReading(view, hub, async (call) => {
    const quote = await access.readClaim?.(call, lobby.id, claimId)
    return quote && { recipient: getAddress(quote.recipient), amount: BigInt(quote.amount) }
  })
  return read.ok ? read.value : undefined
}

/** The claims that the game quotes among these ids. */
export async function askQuotes(asker: Asker, lobby: LobbyHeader, claimIds: Hex[]): Promise<ClaimQuoteRow[]> {
  const answers = await pLimit(4).map(claimIds, async (claimId) => {
    const quote = await askQuote(asker, lobby, claimId)
    if (!quote || quote.amount === 0n || quote.recipient === zeroAddress) return []
    return [{ lobbyId: lobby.id, claimId, recipient: quote.recipient.toLowerCase() as Address, amount: quote.amount }]
  })
  return answers.flat()
}
