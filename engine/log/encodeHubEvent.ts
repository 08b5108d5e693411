import { encodeAbiParameters, type Hex, toEventSelector } from 'viem'
import { pvpHubAbi } from '../generated/abis.js'
import { lobbyPhases, settlementModes } from '../phases.js'
import type { RawLog } from './decodeHubEvent.js'
import type { HubEvent } from './hubEvents.js'

export type EventField = { name: string; type: string }

/** The fields whose ABI type is a number, and whose value in an event is a name. */
export const enumFields: Record<string, readonly string[]> = { phase: lobbyPhases, mode: settlementModes }

/** Each of the hub's events by name: its selector, and its fields, of which the first is indexed. */
export const hubEventLayouts: ReadonlyMap<string, { selector: Hex; fields: readonly EventField[] }> = new Map(
  pvpHubAbi
    .filter((item) => item.type === 'event')
    .map((event) => [event.name, { selector: toEventSelector(event), fields: event.inputs }]),
)

/** The log that the hub would write for an event: the reverse of `decodeHubEvent`. */
export function encodeHubEvent(event: HubEvent): RawLog {
  const { selector = '0x', fields = [] } = hubEventLayouts.get(event.name) ?? {}
  const argumentOf = ({ name }: EventField): unknown => {
    const value = Object(event)[name]
    return enumFields[name]?.indexOf(value) ?? value
  }
  const encode = (some: readonly EventField[]): Hex => encodeAbiParameters(some, some.map(argumentOf))
  return { topics: [selector, encode(fields.slice(0, 1))], data: encode(fields.slice(1)) }
}
