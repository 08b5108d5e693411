import { type AbiParameter, decodeAbiParameters, type Hex, toEventSelector, zeroAddress } from 'viem'
import { tournamentsAbi } from '../generated/abis.js'
import type { RawLog } from '../log/decodeHubEvent.js'
import { callOffReasons, matchResults, type TournamentEvent } from './tournamentEvents.js'

/** What can be told of an event from its selector alone. */
export type TournamentEventType = { name: TournamentEvent['name']; ofTournament: boolean }

type Layout = TournamentEventType & { fields: readonly AbiParameter[] }

/** The fields whose ABI type is a number, and whose value in an event is a name. */
const enumFields: Record<string, readonly string[]> = { result: matchResults, reason: callOffReasons }
/** The fields in which the zero address means nobody. */
const optionalFields = new Set(['slots', 'advancing'])

// The layouts come from the generated ABI, so they cannot drift from the contract.
const layouts = new Map<Hex, Layout>(
  tournamentsAbi
    .filter((item) => item.type === 'event')
    .map((event) => [
      toEventSelector(event),
      { name: event.name, ofTournament: event.inputs[0].name === 'tournamentId', fields: event.inputs },
    ]),
)

function plain(name: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => plain(name, item))
  if (typeof value === 'string') return value === zeroAddress && optionalFields.has(name) ? null : value.toLowerCase()
  if (typeof value === 'number') return enumFields[name]?.[value] ?? value
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, plain(key, field)]))
}

export function tournamentEventType(selector: Hex): TournamentEventType | undefined {
  return layouts.get(selector)
}

/**
 * Decodes a log of `Tournaments`; `undefined` if it is none of its events. It throws if the data is malformed.
 *
 * @example
 * const events = receipt.logs.filter((log) => log.address === tournaments).map(decodeTournamentEvent)
 */
export function decodeTournamentEvent({ topics: [selector, subject], data }: RawLog): TournamentEvent | undefined {
  const layout = selector && layouts.get(selector)
  if (!layout || !subject) return undefined
  const { name, fields } = layout
  const values = [...decodeAbiParameters(fields.slice(0, 1), subject), ...decodeAbiParameters(fields.slice(1), data)]
  const { mark, ...rest } = Object.fromEntries(fields.map(({ name = '' }, at) => [name, plain(name, values[at])]))
  return { name, ...Object(mark), ...rest }
}
