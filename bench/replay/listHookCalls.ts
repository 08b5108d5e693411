import { encodeFunctionData, type Hex } from 'viem'
import { solidityContext } from '../../engine/game/solidityContext.js'
import {
  type ActionCommitted,
  pvpGameAbi as abi,
  decodeHubEvent,
  foldLobby,
  type LobbyHeader,
  type RandomnessFulfilled,
} from '../../engine/index.js'
import type { Recording } from '../chain/recordMatches.js'

/** A step as a call of its hook, with the state that the hub logged for it. */
export type HookCall = { data: Hex; timestamp: bigint; gameState: Hex }

function encodeHookCall(lobby: LobbyHeader, event: ActionCommitted | RandomnessFulfilled): Hex {
  const ctx = solidityContext(lobby)
  if (event.name === 'RandomnessFulfilled') {
    return encodeFunctionData({ abi, functionName: 'onRandomness', args: [ctx, event.randomness] })
  }
  const functionName = lobby.phase === 'WAITING_FOR_PLAYERS' ? 'onLobbyStart' : 'onPlayerAction'
  return encodeFunctionData({ abi, functionName, args: [ctx, event.actor, event.actionData] })
}

export function listHookCalls({ logs }: Recording): HookCall[] {
  const headers = new Map<bigint, LobbyHeader>()
  return logs.flatMap((log) => {
    const event = decodeHubEvent(log)
    if (!event || !('lobbyId' in event)) return []
    const before = headers.get(event.lobbyId)
    headers.set(event.lobbyId, foldLobby(before, { ...log, event, position: 0n, blockNumber: 0n }).header)
    if (!before || (event.name !== 'ActionCommitted' && event.name !== 'RandomnessFulfilled')) return []
    return { data: encodeHookCall(before, event), timestamp: event.timestamp, gameState: event.gameState }
  })
}
