import { type Address, encodeFunctionData, type Hex } from 'viem'
import { tournamentsAbi as abi } from '../../engine/index.js'

type OfMatch = { round: number; index: number }

/** One call to the tournaments' contract. */
export type TournamentStep =
  | { kind: 'startTournament' }
  | { kind: 'seedPlayers' }
  | ({ kind: 'openMatch' } & OfMatch)
  | ({ kind: 'recordResult'; playerCount: number } & OfMatch)
  | { kind: 'callOff' }
  | { kind: 'payPlayer'; player: Address }
  | { kind: 'sendHome'; player: Address }

export type TournamentAction = TournamentStep & { contract: Address; tournamentId: string }

export function encodeTournamentAction(action: TournamentAction): Hex {
  const id = BigInt(action.tournamentId)
  switch (action.kind) {
    case 'startTournament':
      return encodeFunctionData({ abi, functionName: 'start', args: [id] })
    case 'seedPlayers':
    case 'callOff':
      return encodeFunctionData({ abi, functionName: action.kind, args: [id] })
    case 'openMatch':
    case 'recordResult': {
      const args = [id, BigInt(action.round), BigInt(action.index)] as const
      return encodeFunctionData({ abi, functionName: action.kind, args })
    }
    case 'payPlayer':
      return encodeFunctionData({ abi, functionName: 'pay', args: [id, action.player] })
    case 'sendHome':
      return encodeFunctionData({ abi, functionName: 'sendHome', args: [id, action.player] })
  }
}
