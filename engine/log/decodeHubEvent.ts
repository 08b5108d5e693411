import { type Hex, toEventSelector } from 'viem'
import { pvpHubAbi } from '../generated/abis.js'
import { lobbyPhases, settlementModes } from '../phases.js'
import type { HubEvent, Stamp } from './hubEvents.js'
import { addressAt, addressesAt, bytesAt, numberAt, uintAt, wordAt } from './words.js'

/** A log as `eth_getLogs` gives it, in lower case. */
export type RawLog = { topics: readonly Hex[]; data: Hex }

type Reader = (data: Hex, word: number) => unknown
type Field = { name: string; word: number; read: Reader }

/** What can be told of an event from its selector alone. */
export type HubEventType = { name: HubEvent['name']; ofLobby: boolean }

const four =
  (read: Reader): Reader =>
  (data, word) => [read(data, word), read(data, word + 1), read(data, word + 2), read(data, word + 3)]

const digestAt = (data: Hex, word: number): Hex => wordAt(data, word).slice(0, 50) as Hex

const readersByName: Record<string, Reader> = {
  phase: (data, word) => lobbyPhases[numberAt(data, word)],
  mode: (data, word) => settlementModes[numberAt(data, word)],
}

const readersByType: Record<string, Reader> = {
  address: addressAt,
  'address[]': addressesAt,
  'address[4]': four(addressAt),
  bool: (data, word) => numberAt(data, word) === 1,
  bytes: bytesAt,
  bytes24: digestAt,
  bytes32: wordAt,
  uint16: numberAt,
  uint32: numberAt,
  uint64: uintAt,
  uint256: uintAt,
  'uint256[4]': four(uintAt),
}

function layOut(inputs: readonly { name: string; type: string }[]): Field[] {
  let next = 0
  return inputs.map(({ name, type }) => {
    const read = readersByName[name] ?? readersByType[type]
    if (!read) throw new TypeError(`The event field ${name} has the type ${type}, which has no reader.`)
    const word = next
    next += type.endsWith('[4]') ? 4 : 1
    return { name, word, read }
  })
}

// The layouts come from the generated ABI, so they cannot drift from the contract.
const layouts = new Map(
  pvpHubAbi
    .filter((item) => item.type === 'event')
    .map((event) => {
      const [subject, ...fields] = event.inputs
      const layout = {
        name: event.name,
        ofLobby: subject.name === 'lobbyId',
        subject: layOut([subject]),
        fields: layOut(fields),
      }
      return [toEventSelector(event), layout] as const
    }),
)

export function hubEventType(selector: Hex): HubEventType | undefined {
  return layouts.get(selector)
}

/** The first three words of any event's data. */
export function decodeStamp(data: Hex): Stamp {
  return { seq: uintAt(data, 0), digest: digestAt(data, 1), timestamp: uintAt(data, 2) }
}

/**
 * Decodes one of the hub's logs; `undefined` if it is none of its events. It trusts the log's form: see `nextDigest`.
 *
 * @example
 * const events = receipt.logs.filter((log) => log.address === hub).map(decodeHubEvent)
 */
export function decodeHubEvent({ topics: [selector, subject], data }: RawLog): HubEvent | undefined {
  const layout = selector && layouts.get(selector)
  if (!layout || !subject) return undefined
  const event: Record<string, unknown> = { name: layout.name }
  for (const { name, read } of layout.subject) event[name] = read(subject, 0)
  for (const { name, word, read } of layout.fields) event[name] = read(data, word)
  return event as HubEvent
}
