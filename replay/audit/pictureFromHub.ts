import pLimit from 'p-limit'
import { type Address, type Hex, zeroAddress } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { readHub } from '../../chain/hubViews.js'
import { isLive, lobbyPhases, settlementModes } from '../../engine/index.js'
import type { LobbyPicture } from './lobbyPicture.js'

const PAGE = 200n
const lower = (address: Address): Address => address.toLowerCase() as Address

async function allPages<Item>(count: bigint, page: (offset: bigint) => Promise<readonly Item[]>): Promise<Item[]> {
  const items: Item[] = []
  for (let offset = 0n; offset < count; offset += PAGE) items.push(...(await page(offset)))
  return items
}

/** A lobby as the hub's own views give it at one block. */
export async function pictureFromHub(
  rpc: Rpc,
  at: { hub: Address; at: Hex },
  id: bigint,
  claimIds: readonly Hex[],
): Promise<LobbyPicture> {
  const [lobby, game, operator, provider, ended] = await Promise.all([
    readHub(rpc, at, 'getLobby', id),
    readHub(rpc, at, 'getLobbyGame', id),
    readHub(rpc, at, 'getLobbyOperator', id),
    readHub(rpc, at, 'getLobbyProvider', id),
    readHub(rpc, at, 'getSettlement', id),
  ])
  const phase = lobbyPhases[lobby.phase] ?? 'NONE'
  const mode = settlementModes[ended.mode] ?? 'NONE'
  const records = await allPages(lobby.contributionCount, (offset) =>
    readHub(rpc, at, 'getContributions', id, offset, PAGE),
  )
  const accounts = await allPages(lobby.participantCount, (offset) =>
    readHub(rpc, at, 'getParticipants', id, offset, PAGE),
  )
  const limit = pLimit(4)
  const participants = await limit.map(accounts, async (account) => {
    const { totalStake, contributionCount } = await readHub(rpc, at, 'getParticipantContext', id, account)
    const refunded = phase === 'CANCELLED' && (await readHub(rpc, at, 'isRefunded', id, account))
    return { address: lower(account), totalStake, contributionCount: Number(contributionCount), refunded }
  })
  const isPaid = await limit.map(claimIds, (claimId) => readHub(rpc, at, 'isClaimed', id, claimId))
  const winner = ended.winner === zeroAddress ? null : lower(ended.winner)

  return {
    game: lower(game),
    token: lower(lobby.token),
    opener: lower(lobby.opener),
    operator: lower(operator),
    provider: lower(provider),
    feeBps: lobby.protocolFeeBps,
    key: lobby.lobbyKey,
    config: lobby.config,
    gameState: lobby.gameState,
    phase,
    mode,
    step: lobby.step,
    pot: lobby.pot,
    held: isLive(phase) ? lobby.pot : ended.remaining,
    participantCount: Number(lobby.participantCount),
    contributionCount: Number(lobby.contributionCount),
    settlement: mode === 'NONE' ? null : { mode, winner, fee: ended.fee, distributable: ended.distributable },
    contributions: records.map(({ contributionId: _id, ...record }) => ({
      ...record,
      participant: lower(record.participant),
    })),
    participants,
    paidClaimIds: claimIds.filter((_, index) => isPaid[index]),
  }
}
