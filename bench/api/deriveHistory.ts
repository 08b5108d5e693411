import { writeFileSync } from 'node:fs'
import { type Address, type Hex, numberToHex, zeroHash } from 'viem'
import { bones, decodeHubEvent, type HubEvent, type LobbyEvent } from '../../engine/index.js'
import { encodeHubEvent } from '../../engine/log/encodeHubEvent.js'
import { ensureRecording, readRecording } from '../chain/loadRecording.js'
import type { RecordedLog } from '../chain/recordMatches.js'

/** A recording of many short lobbies, and values that filters can find in it. */
export type History = {
  recordingPath: string
  lobbies: number
  /** The events before the first lobby's, which a longer chain does not repeat. */
  hubEvents: number
  lobbyEvents: number
  clock: { start: number; seconds: number }
  /** One lobby in five plays `rareGame`, and one in seven stakes `rareToken`. */
  marks: { game: Address; rareGame: Address; token: Address; rareToken: Address; player: Address; key: Hex }
}

export const DAY = 86_400
export const STAKE = 10n ** 19n
const RECORDED_EVENTS = 10_000
const DAYS = 100
const rareGame: Address = `0x${'a1'.repeat(20)}`
const rareToken: Address = `0x${'b2'.repeat(20)}`
const key: Hex = `0x${'c3'.repeat(32)}`

const amountFields = `amount cumulativePot participantStake positionStake fee distributable remaining refundable`.split(
  ' ',
)
const isStep = (event: LobbyEvent): boolean => 'recipients' in event

/** Its opening, entries, last step and ending: the API's time follows the number of lobbies, and not of moves. */
function shorten(events: readonly LobbyEvent[]): LobbyEvent[] {
  const last = events.findLast(isStep)
  return events.filter((event) => event === last || !('step' in event))
}

/** Of forty lobbies, one still waits for a player, one for a move, and the others have ended. */
function stageOf(match: readonly LobbyEvent[], id: number): LobbyEvent[] {
  const turn = match.findIndex((event) => 'phase' in event && event.phase === 'WAITING_PLAYER_ACTION')
  if (id % 40 === 1) return match.slice(0, 2)
  return shorten(id % 40 === 2 && turn > 0 ? match.slice(0, turn + 1) : match)
}

/** The event as lobby `id` has it, with a stake, game, token, key and invitees that follow from the id. */
function recast(event: LobbyEvent, id: number, player: Address): LobbyEvent {
  const times = BigInt(1 + ((id * 37) % 101))
  const copy: LobbyEvent = { ...event, lobbyId: BigInt(id), ...('step' in event && { step: 1 }) }
  for (const field of amountFields) if (field in copy) Object(copy)[field] *= times
  if (copy.name === 'LobbyResolved') return Object.assign(copy, { feeShares: copy.feeShares.map((one) => one * times) })
  if (copy.name !== 'LobbyOpened') return copy
  return {
    ...copy,
    config: bones.codecs.config.encode({ ...bones.codecs.config.decode(copy.config), requiredStake: STAKE * times }),
    game: id % 5 === 0 ? rareGame : copy.game,
    token: id % 7 === 0 ? rareToken : copy.token,
    lobbyKey: id % 43 === 0 ? key : zeroHash,
    invitees: id % 23 === 0 ? [player, copy.opener] : [],
  }
}

function listRareOnes(governance: readonly HubEvent[]): HubEvent[] {
  const game = governance.find((event) => event.name === 'GameSet')
  const token = governance.find((event) => event.name === 'TokenSet')
  if (!game || !token) throw new Error('The recording lists no game, or no token.')
  return [...governance, { ...game, game: rareGame }, { ...token, token: rareToken }]
}

/** Makes `lobbies` lobbies of the recorded matches, which are all of one game, token and stake, and open to all. */
export async function deriveHistory(lobbies: number): Promise<History> {
  const recording = readRecording(await ensureRecording(RECORDED_EVENTS))
  const governance: HubEvent[] = []
  const byLobby = new Map<bigint, LobbyEvent[]>()
  for (const log of recording.logs.slice(0, RECORDED_EVENTS)) {
    const event = decodeHubEvent(log)
    if (event && 'lobbyId' in event) byLobby.set(event.lobbyId, [...(byLobby.get(event.lobbyId) ?? []), event])
    else if (event) governance.push(event)
  }
  const matches = [...byLobby.values()].filter((events) => events.some(({ name }) => /Resolved|Cancelled/.test(name)))
  const opened = matches[0]?.[0]
  if (opened?.name !== 'LobbyOpened') throw new Error('No match of the recording has ended.')

  let transactions = 0
  const toLog = (event: HubEvent, transaction: number): RecordedLog =>
    ({ ...encodeHubEvent(event), transactionHash: numberToHex(transaction, { size: 32 }) }) as RecordedLog
  const logs = listRareOnes(governance).map((event) => toLog(event, ++transactions))
  const hubEvents = logs.length
  for (let id = 1; id <= lobbies; id++) {
    for (const event of stageOf(matches[(id + Math.floor(id / 40)) % matches.length] ?? [], id)) {
      // A lobby resolves in the transaction of its last step.
      logs.push(toLog(recast(event, id, opened.opener), event.name === 'LobbyResolved' ? transactions : ++transactions))
    }
  }

  const recordingPath = `.cache/bench/lobbies-${lobbies}.json`
  writeFileSync(recordingPath, JSON.stringify({ ...recording, logs }))
  return {
    recordingPath,
    lobbies,
    hubEvents,
    lobbyEvents: logs.length - hubEvents,
    // It ends at a midnight before the recording began, so no deadline has passed.
    clock: { start: (Math.floor(Number(opened.timestamp) / DAY) - DAYS) * DAY, seconds: DAYS * DAY },
    marks: { game: opened.game, rareGame, token: opened.token, rareToken, player: opened.opener, key },
  }
}
