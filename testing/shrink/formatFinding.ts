import { inspect } from 'node:util'
import { type Hex, zeroHash } from 'viem'
import { type Codec, decodeLivenessAction } from '../../engine/index.js'
import { withNames } from '../play/cast.js'
import { type Call, historyOf, type Position, type Table } from '../play/position.js'
import type { Finding } from './finding.js'

/** A value on one line. */
export const show = (value: unknown): string => inspect(value, { depth: 6, breakLength: Infinity, compact: true })

function decoded(codec: Codec<unknown>, data: Hex): string {
  try {
    return show(codec.decode(data))
  } catch {
    return `the bytes ${data}`
  }
}

function describeCall({ engine: { codecs }, config }: Table, call: Call): string {
  const extra = call.data === '0x' ? '' : `, with the data ${call.data}`
  switch (call.hook) {
    case 'onLobbyOpen':
      return `opens with ${decoded(codecs.config, call.config ?? config)}${extra}`
    case 'onEntry':
      return `stakes ${call.stake}${extra}`
    case 'onLobbyStart':
      return `starts${extra}`
    case 'onRandomness':
      return `delivers ${call.data}`
    case 'canCancel':
      return `cancels${extra}`
    case 'getClaim':
      return `claims the id ${call.claimId}`
    case 'liveness':
      return 'asks for the waits'
    case 'onPlayerAction': {
      const { action, subject = zeroHash } = decodeLivenessAction(call.data) ?? {}
      if (!action) return `plays ${decoded(codecs.move, call.data)}`
      return subject === zeroHash ? `sends ${action}` : `sends ${action} of ${subject}`
    }
  }
}

function formatCall(from: Position, call: Call, mark = ' '): string {
  const [number, time] = [String(from.depth + 1).padStart(3), `+${call.time - from.table.openedAt} s`.padStart(10)]
  return `${mark}${number} ${time}  ${call.actor} ${describeCall(from.table, call)}`
}

/** The problem, then the match a call a line, with the call at fault marked, and the state in which it was found. */
export function formatFinding({ position, problem, call }: Finding): string {
  const { table, lobby } = position
  const calls = historyOf(position).flatMap(({ last }) => (last ? [formatCall(last.from, last.call)] : []))
  const state = `After call ${position.depth} it is ${lobby.phase}: ${decoded(table.engine.codecs.state, lobby.gameState)}`
  return withNames(
    [
      problem,
      '',
      `Lobby ${table.lobbyId} opens at ${table.openedAt}, with a fee of ${table.feeBps} bps.`,
      ...calls,
      ...(call ? [formatCall(position, call, '>')] : []),
      ...(position.depth > 0 ? [state] : []),
    ].join('\n'),
  )
}
