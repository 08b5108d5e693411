import type { Address, Hex } from 'viem'
import type { LobbyHeader } from '../../engine/index.js'

// What the resolvers of each type are given.

export type Lobby = LobbyHeader
export type Viewer = { lobby: Lobby; address: Address }
export type Position = { lobbyId: bigint; positionId: Hex }
export type Transaction = { hash: Hex; blockNumber: bigint }
