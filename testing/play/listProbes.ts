import { type Address, type Hex, maxUint256, zeroHash } from 'viem'
import { type LivenessAction, padAddress } from '../../engine/index.js'
import { isForwarded } from './askEngine.js'
import { cast } from './cast.js'
import type { Random } from './createRandom.js'
import { mutateBytes } from './mutateBytes.js'
import { partyCalls } from './partyCalls.js'
import { openingCall } from './playMatch.js'
import { type Call, type Position, participantsOf } from './position.js'
import { dealerOf, entryStakeOf, legalCalls, legalEntryCalls, momentsOf, waitsOf, YEAR } from './readPosition.js'
import { cancelCalls, livenessCall, randomnessCall, startCalls } from './strangerCalls.js'
import { forgedSettlements, malformedCommits, settlementCalls } from './transcriptCalls.js'

// Probes are calls that are asked about and never played. Most are chosen without asking the engine what it allows.

type Scene = { position: Position; now: bigint; actors: readonly Address[]; random: Random }
type Group = { hook: Call['hook']; list(scene: Scene): Call[] }

const MAX_PROBED_MOVES = 32
/** How many of the author's probes a position gets, when it does not get all. */
const FEW_PARTY_PROBES = 3
const timedActions: readonly LivenessAction[] = ['SKIP', 'FORFEIT', 'ADVANCE']
const withHighByte = (word: Hex): Hex => `0x01${word.slice(4)}`

function openings({ position: { table }, random }: Scene): Call[] {
  const call = openingCall(table)
  const configs = mutateBytes(table.config, random).map((config) => ({ ...call, config }))
  return [call, { ...call, data: random.bytes(3) }, ...configs]
}

function entries({ position, now, actors, random }: Scene): Call[] {
  const least = entryStakeOf(position)
  const call: Call = { label: 'entry', hook: 'onEntry', actor: cast.stranger, stake: least, time: now, data: '0x' }
  const room = maxUint256 - position.lobby.pot
  const stakes = [0n, least - 1n, least + 1n, 2n * least, room, room + 1n].filter((n) => n >= 0n && n <= maxUint256)
  return [
    { ...call, data: random.bytes(3) },
    ...actors.map((actor) => ({ ...call, actor })),
    ...stakes.map((stake) => ({ ...call, stake })),
    ...momentsOf(position).map((time) => ({ ...call, time })),
  ]
}

const starts = ({ position, actors }: Scene): Call[] => actors.flatMap((actor) => startCalls(position, actor))
const cancels = ({ position, actors }: Scene): Call[] => actors.flatMap((actor) => cancelCalls(position, actor))

function moves({ position, now, random }: Scene): Call[] {
  const legal = random.sample(legalCalls(position, now), MAX_PROBED_MOVES)
  const [move] = legal
  return move ? [...legal, ...momentsOf(position).map((time) => ({ ...move, time }))] : []
}

/** Legal moves from the wrong hands, and moves that were legal a little earlier. */
function misplacedMoves({ position, now, actors, random }: Scene): Call[] {
  const recent = []
  for (let at: Position | undefined = position; at && at.depth > position.depth - 7; at = at.last?.from) {
    recent.push(...random.sample(legalCalls(at, at.time), 3))
  }
  const distinct = random.sample([...new Map(recent.map((call) => [call.data, call])).values()], 6)
  return distinct.flatMap((call) => actors.map((actor) => ({ ...call, label: 'misplaced move', actor, time: now })))
}

function alteredMoves({ position, now, actors, random }: Scene): Call[] {
  const [move = livenessCall('RESIGN', random.pick(actors), now)] = random.sample(legalCalls(position, now), 1)
  const { data: resign } = livenessCall('RESIGN', move.actor, now)
  const nearResign: Hex[] = [`${resign}00`, `0x${resign.slice(2, -2)}`]
  return [...mutateBytes(move.data, random), ...nearResign].map((data) => ({ ...move, label: 'altered move', data }))
}

function timeouts({ position, actors, random }: Scene): Call[] {
  const subjects = [zeroHash, ...waitsOf(position).map(({ subject }) => subject)]
  return momentsOf(position).flatMap((time) =>
    timedActions.map((action) => livenessCall(action, random.pick(actors), time, random.pick(subjects))),
  )
}

function otherSubjects({ position, now, actors, random }: Scene): Call[] {
  const waited = random.sample(waitsOf(position), 4).flatMap(({ subject }) => [subject, withHighByte(subject)])
  const subjects = [...new Set([zeroHash, ...waited, ...actors.map(padAddress)])]
  return [
    ...subjects.flatMap((subject) => timedActions.map((one) => livenessCall(one, cast.stranger, now + YEAR, subject))),
    ...actors.flatMap((actor) => [
      livenessCall('RESIGN', actor, now),
      livenessCall('RESIGN', actor, now + YEAR, random.pick(subjects)),
    ]),
  ]
}

function randomness({ now, random }: Scene): Call[] {
  const high = ['ff'.repeat(32), `${'fc'.repeat(31)}fb`, `fcfd${random.bytes(30).slice(2)}`]
  const low = ['0', '1', '2', '3'].map((digit) => digit.padStart(64, '0'))
  const calls = [...high, ...low].map((digits) => randomnessCall(`0x${digits}`, now))
  return [...calls, randomnessCall(random.bytes(32), now + YEAR)]
}

function claims({ position, now, actors }: Scene): Call[] {
  const ids = [...new Set([...position.recipients, ...participantsOf(position), ...actors])].map(padAddress)
  return [...ids, ...ids.map(withHighByte), zeroHash].map((claimId) => {
    return { label: 'claim', hook: 'getClaim', actor: cast.stranger, time: now, data: '0x', claimId }
  })
}

/** Each call as it is, from other hands, at other moments, and with a stake or data that is nearly its own. */
function variations(calls: readonly Call[], { position, actors, random }: Scene): Call[] {
  return random.sample(calls, 2).flatMap((call) => {
    const stakes = call.stake === undefined ? [] : [call.stake - 1n, call.stake + 1n]
    return [
      call,
      ...actors.map((actor) => ({ ...call, actor })),
      ...momentsOf(position).map((time) => ({ ...call, time })),
      ...stakes.filter((stake) => stake >= 0n && stake <= maxUint256).map((stake) => ({ ...call, stake })),
      ...mutateBytes(call.data, random).map((data) => ({ ...call, data })),
    ]
  })
}

const legalEntryGroup: Group = {
  hook: 'onEntry',
  list: (scene) => variations(legalEntryCalls(scene.position, scene.now), scene),
}

/** A party's calls are entries or actions, and the hub forwards an entry wherever it forwards either. */
const partyGroup: Group = {
  hook: 'onEntry',
  list: (scene) => variations(partyCalls(scene.position, 'plays', scene.now, scene.random), scene),
}

const commonGroups: readonly Group[] = [
  { hook: 'onEntry', list: entries },
  { hook: 'onLobbyStart', list: starts },
  { hook: 'canCancel', list: cancels },
  ...[moves, misplacedMoves, alteredMoves, timeouts, otherSubjects].map((list): Group => {
    return { hook: 'onPlayerAction', list }
  }),
  { hook: 'onRandomness', list: randomness },
  { hook: 'getClaim', list: claims },
]

const transcriptGroups: readonly Group[] = [
  {
    hook: 'onPlayerAction',
    list: ({ position, now }) => [now, now + YEAR].flatMap((at) => settlementCalls(position, at)),
  },
  { hook: 'onPlayerAction', list: ({ position, random }) => forgedSettlements(position, random) },
  { hook: 'onPlayerAction', list: ({ position, random }) => malformedCommits(position, random) },
]

/**
 * The probes of a position: `all`, even those that the hub would stop, or a `few` of those that it would pass on. The
 * waits are always asked for, and so is every claim.
 */
export function listProbes(position: Position, extent: 'all' | 'few', random: Random): Call[] {
  const { table, lobby, time: now } = position
  const others = [table.opener, cast.stranger, dealerOf(position) ?? cast.stranger]
  const actors = [...new Set([...random.sample(participantsOf(position), 3), ...others])]
  const scene = { position, now, actors, random }
  if (lobby.phase === 'NONE') return extent === 'all' ? openings(scene) : random.sample(openings(scene), 6)

  const waits: Call = { label: 'waits', hook: 'liveness', actor: cast.stranger, time: now, data: '0x' }
  const groups = [
    ...commonGroups,
    ...(position.transcripts ? transcriptGroups : []),
    ...(table.engine.legalEntries ? [legalEntryGroup] : []),
    ...(table.parties ? [partyGroup] : []),
  ]
  const own = partyCalls(position, 'probes', now, random)
  if (extent === 'all') return [waits, ...own, ...groups.flatMap(({ list }) => list(scene))]
  const forwarded = groups.filter((group) => isForwarded(position, group))
  const sample = ({ hook, list }: Group): Call[] => (hook === 'getClaim' ? list(scene) : random.sample(list(scene), 2))
  return [waits, ...random.sample(own, FEW_PARTY_PROBES), ...random.sample(forwarded, 2).flatMap(sample)]
}
