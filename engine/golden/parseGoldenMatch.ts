import type * as z from 'zod'
import type { LobbyEvent, LogEntry } from '../log/hubEvents.js'
import { printable } from '../printable.js'
import { SetupError } from '../setupError.js'
import { createGoldenSchema, type GoldenSchema } from './createGoldenSchema.js'
import { findSyntaxError } from './findSyntaxError.js'
import { GOLDEN_FORMAT, GOLDEN_VERSION, type GoldenMatch, MAX_GOLDEN_LENGTH } from './goldenMatch.js'

type Path = readonly PropertyKey[]

let schema: GoldenSchema | undefined

function wrong(file: string, path: Path, cause: string): SetupError {
  const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${printable(String(key), 40)}`)).join('')
  return new SetupError(`${file}: ${place.slice(1)} ${cause}.`)
}

function parseJson(text: string, file: string): unknown {
  if (text.length > MAX_GOLDEN_LENGTH) {
    throw new SetupError(`${file} has ${text.length} characters. A golden match holds ${MAX_GOLDEN_LENGTH}.`)
  }
  const json = text.replace(/^\uFEFF/, '')
  try {
    return JSON.parse(json)
  } catch {
    const { line, column, cause } = findSyntaxError(json)
    throw new SetupError(`${file}: line ${line}, column ${column} is not JSON: ${cause}.`)
  }
}

function check<Value>(type: z.ZodType<Value>, value: unknown, file: string, at: Path = []): Value {
  const result = type.safeParse(value)
  if (result.success) return result.data
  const [issue] = result.error.issues as [z.core.$ZodIssue]
  const path = [...at, ...issue.path]
  if (issue.code === 'unrecognized_keys') throw wrong(file, [...path, ...issue.keys.slice(0, 1)], 'is an unknown field')
  const given = issue.path.reduce((parent, key) => Object(parent)[key], value)
  if (given === undefined) throw wrong(file, path, 'is missing')
  const isPlain = given === null || typeof given !== 'object'
  throw wrong(file, path, isPlain ? `is ${printable(JSON.stringify(given), 80)}, and ${issue.message}` : issue.message)
}

/** An event out of place would otherwise be reported as the game's fault. */
function checkOrder(file: string, at: number, index: number, entry: LogEntry, previous: LogEntry | undefined): void {
  const { name } = entry.event
  if (index !== at) {
    const what = index < at ? 'is repeated or out of order' : 'is missing or out of order'
    throw wrong(file, ['events', at, 'index'], `is ${index} where ${at} belongs: event ${Math.min(index, at)} ${what}`)
  }
  if ((name === 'LobbyOpened') !== (at === 0)) {
    throw wrong(file, ['events', at, 'name'], `is ${name}, and a match has one LobbyOpened, as its first event`)
  }
  if (previous && entry.position <= previous.position) {
    const cause = `is ${entry.position} after ${previous.position}: the event is repeated or out of order`
    throw wrong(file, ['events', at, 'position'], cause)
  }
}

/**
 * Reads a golden match. If it is wrong, the error names `file`, the place and the cause.
 *
 * @example
 * const match = parseGoldenMatch(await (await fetch('draw.json')).text(), 'draw.json')
 */
export function parseGoldenMatch(text: string, file: string): GoldenMatch {
  const json = parseJson(text, file)
  if (Object(json).format !== GOLDEN_FORMAT) {
    throw wrong(file, ['format'], `is not "${GOLDEN_FORMAT}". \`potkeeper replay <lobby> --export\` writes such a file`)
  }
  schema ??= createGoldenSchema()
  const { version } = check(schema.version, json, file)
  if (version > GOLDEN_VERSION) {
    throw wrong(file, ['version'], `is ${version}, and this release reads up to ${GOLDEN_VERSION}. Upgrade Potkeeper`)
  }

  const { chainId, hub, rules, gaps, lobbyId, eventCount, events } = check(schema.head, json, file)
  const entries: LogEntry<LobbyEvent>[] = []
  for (const [at, given] of events.entries()) {
    const { index, position, blockNumber, transactionHash, ...event } = check(schema.event, given, file, ['events', at])
    const entry = { position, blockNumber, transactionHash, event: { ...event, lobbyId } }
    checkOrder(file, at, index, entry, entries.at(-1))
    entries.push(entry)
  }
  if (entries.length === 0) throw wrong(file, ['events'], 'is empty, and must start with a LobbyOpened')
  if (entries.length !== eventCount) {
    const what = entries.length < eventCount ? 'missing from' : 'added at'
    throw wrong(
      file,
      ['events'],
      `holds ${entries.length}, and eventCount is ${eventCount}: events were ${what} its end`,
    )
  }
  return { chainId, hub, rules, gaps, entries }
}
