import { type Address, decodeFunctionResult, encodeFunctionData, type Hex } from 'viem'
import {
  pvpHubAbi as abi,
  createLedger,
  type HookScope,
  isLive,
  type Ledger,
  type LobbyContext,
  lobbyPhases,
} from '../../engine/index.js'
import type { BotChain } from './createBot.js'

/** Several rounds of every table. */
const LOOK_BACK = 100n
const LEDGER_PAGE = 500

const lower = (address: Address): Address => address.toLowerCase() as Address
const ask = ({ rpc, hub }: BotChain, data: Hex): Promise<Hex> => rpc.request('eth_call', [{ to: hub, data }, 'latest'])

/** One that the hub does not know, as after the chain was rolled back, is in phase `NONE`. */
async function readLobby(chain: BotChain, id: bigint): Promise<LobbyContext> {
  const data = await ask(chain, encodeFunctionData({ abi, functionName: 'getLobby', args: [id] }))
  const { lobbyId, lobbyKey, protocolFeeBps, ...lobby } = decodeFunctionResult({ abi, functionName: 'getLobby', data })
  return {
    ...lobby,
    id: lobbyId,
    key: lobbyKey,
    feeBps: protocolFeeBps,
    opener: lower(lobby.opener),
    token: lower(lobby.token),
    participantCount: Number(lobby.participantCount),
    contributionCount: Number(lobby.contributionCount),
    phase: lobbyPhases[lobby.phase] ?? 'NONE',
  }
}

async function readLedger(chain: BotChain, { id, contributionCount }: LobbyContext): Promise<Ledger> {
  const [ledger, functionName] = [createLedger(), 'getContributions'] as const
  for (let offset = 0; offset < contributionCount; offset += LEDGER_PAGE) {
    const args = [id, BigInt(offset), BigInt(Math.min(LEDGER_PAGE, contributionCount - offset))] as const
    const data = await ask(chain, encodeFunctionData({ abi, functionName, args }))
    for (const { contributionId, participant, ...record } of decodeFunctionResult({ abi, functionName, data })) {
      ledger.append({ ...record, contributionId: Number(contributionId), participant: lower(participant) })
    }
  }
  return ledger
}

/** The number and time of the latest block. */
export async function readClock({ rpc }: BotChain): Promise<Pick<HookScope, 'blockNumber' | 'timestamp'>> {
  const block = await rpc.request<{ number: Hex; timestamp: Hex }>('eth_getBlockByNumber', ['latest', false])
  return { blockNumber: BigInt(block.number), timestamp: BigInt(block.timestamp) }
}

/** A lobby as an engine takes it. The ledger of the `last` reading serves until there is a new entry. */
export async function readScope(chain: BotChain, id: bigint, last?: HookScope): Promise<HookScope> {
  const [lobby, clock] = await Promise.all([readLobby(chain, id), readClock(chain)])
  const ledger =
    last?.lobby.contributionCount === lobby.contributionCount ? last.ledger : await readLedger(chain, lobby)
  return { lobby, ledger, chainId: chain.chainId, hub: chain.hub, ...clock }
}

/** The recent lobbies, the newest first. */
export async function* recentLobbies(chain: BotChain): AsyncGenerator<LobbyContext> {
  const count = BigInt(await ask(chain, encodeFunctionData({ abi, functionName: 'lobbyCount' })))
  for (let id = count; id > 0n && id > count - LOOK_BACK; id--) yield await readLobby(chain, id)
}

export async function readLobbyGame(chain: BotChain, id: bigint): Promise<Address> {
  const data = await ask(chain, encodeFunctionData({ abi, functionName: 'getLobbyGame', args: [id] }))
  return lower(decodeFunctionResult({ abi, functionName: 'getLobbyGame', data }))
}

/** The id of the lobby that `opener` opened last, if that is recent, still live, and of this very contract. */
export async function findLiveLobby(chain: BotChain, opener: Address, game: Address): Promise<bigint | undefined> {
  for await (const lobby of recentLobbies(chain)) {
    if (lobby.opener !== opener) continue
    return isLive(lobby.phase) && (await readLobbyGame(chain, lobby.id)) === lower(game) ? lobby.id : undefined
  }
  return undefined
}
