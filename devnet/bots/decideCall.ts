import { type Address, encodeFunctionData, type Hex } from 'viem'
import { pvpHubAbi as abi, bones, encodeLivenessAction, type LobbyContext } from '../../engine/index.js'
import { chooseMove } from './chooseMove.js'
import type { TableScript } from './tableScripts.js'

export type TableLobby = Pick<LobbyContext, 'id' | 'opener' | 'phase' | 'step' | 'config' | 'gameState'>
export type Role = 'host' | 'guest'
export type Seats = Record<Role, Address>

/** A call to the hub, and which bot sends it. */
export type BotCall = { by: Role; data: Hex }

/**
 * What a table's bots do next, if anything. It goes by the lobby as it stands and remembers nothing, so a skip, a
 * stranger in a seat or a restart needs no handling of its own.
 *
 * @param ageMs How long the table has been at this lobby.
 */
export function decideCall(script: TableScript, seats: Seats, lobby: TableLobby, ageMs: number): BotCall | undefined {
  if (lobby.phase === 'WAITING_FOR_PLAYERS') return beforeStart(script, seats, lobby, ageMs)
  return lobby.phase === 'WAITING_PLAYER_ACTION' ? onTurn(script, seats, lobby) : undefined
}

function beforeStart(
  script: TableScript,
  seats: Seats,
  { id, config, gameState }: TableLobby,
  ageMs: number,
): BotCall | undefined {
  const { players } = bones.codecs.state.decode(gameState)
  const entrants: Role[] = script.cancels ? ['host'] : ['host', 'guest']
  const entrant = entrants.find((role) => !players.includes(seats[role]))
  if (entrant && players.includes(null)) {
    const { requiredStake } = bones.codecs.config.decode(config)
    return {
      by: entrant,
      data: encodeFunctionData({ abi, functionName: 'enterLobby', args: [id, requiredStake, '0x'] }),
    }
  }
  if (!script.cancels && ageMs < (script.startDelayMs ?? 0)) return undefined
  const functionName = script.cancels ? 'cancelLobby' : 'startLobby'
  return { by: 'host', data: encodeFunctionData({ abi, functionName, args: [id, '0x'] }) }
}

function onTurn(script: TableScript, seats: Seats, { id, step, gameState }: TableLobby): BotCall | undefined {
  const state = bones.codecs.state.decode(gameState)
  const player = state.turn === null ? null : state.players[state.turn]
  const by = (['host', 'guest'] as const).find((role) => seats[role] === player)
  const move = chooseMove(state, script)
  if (!by || !move || (by === 'guest' && script.stalls)) return undefined
  const resigns = by === 'guest' && step >= (script.resignsAtStep ?? Number.POSITIVE_INFINITY)
  const action = resigns ? encodeLivenessAction('RESIGN') : bones.codecs.move.encode(move)
  return { by, data: encodeFunctionData({ abi, functionName: 'submitLobbyAction', args: [id, action] }) }
}
