import { maxUint256, zeroHash } from 'viem'
import { bones, bonesLegalMoves, encodeLivenessAction, isLive, padAddress, splitPot } from '../../engine/index.js'
import { askEngine } from './askEngine.js'
import { createRandom } from './createRandom.js'
import { openProbes, probeGroups, words } from './probes.js'

export const endings = [
  'win',
  'draw',
  'forfeit',
  'resign',
  "opener's cancel",
  'cancel after a day',
  'cancel after an hour',
]

/** The next call of a match that is headed for `ending`, which it takes from step `endAt` on. */
function nextCall(lobby, { ending, endAt, seats, now }, view) {
  const { accounts, opener, stake, turnLength, since, player, state, random } = view
  const [anyone, soon] = [random.pick(accounts), now + BigInt(1 + random.below(3))]
  const isEnding = lobby.step >= endAt

  if (lobby.phase === 'WAITING_FOR_PLAYERS') {
    const isLeft = lobby.participantCount >= endAt % 3
    if (isLeft && ending === "opener's cancel") return { hook: 'canCancel', label: ending, actor: opener, time: soon }
    if (isLeft && ending === 'cancel after a day')
      return { hook: 'canCancel', label: ending, actor: seats[1], time: since + 86_400n }
    if (lobby.participantCount === 2) return { hook: 'onLobbyStart', label: 'start', actor: anyone, time: soon }
    return { hook: 'onEntry', label: 'entry', actor: seats[lobby.participantCount], stake, time: soon }
  }
  if (lobby.phase === 'WAITING_RANDOMNESS') {
    if (isEnding && ending === 'cancel after an hour')
      return { hook: 'canCancel', label: ending, actor: anyone, time: since + 3600n }
    return { hook: 'onRandomness', label: state.turn === null ? 'toss' : 'die', data: random.word(), time: soon }
  }

  const act = (label, actor, data, time) => ({ hook: 'onPlayerAction', label, actor, data, time })
  const subject = random.pick([zeroHash, player])
  const [pastDue, pastForfeit] = [since + turnLength + 1n, since + 3n * turnLength + 1n]
  if (isEnding && ending === 'resign') return act(ending, random.pick(seats), encodeLivenessAction('RESIGN'), soon)
  if (isEnding && ending === 'forfeit')
    return act(ending, anyone, encodeLivenessAction('FORFEIT', subject), pastForfeit)

  const move = random.pick(bonesLegalMoves({ phase: lobby.phase, state }))
  const data = move.kind === 'ROLL' ? words(0, random.below(3)) : words(1, move.column)
  const pace = random.below(10)
  if (pace < 2) return act(`skipped ${move.kind}`, anyone, encodeLivenessAction('SKIP', subject), pastDue)
  return pace < 4 ? act(`late ${move.kind}`, player, data, pastForfeit) : act(move.kind, player, data, soon)
}

/** What the hub makes of a hook's answer. */
function advance(lobby, { hook, stake, expected }) {
  const { gameState, phase } = expected
  if (hook === 'onLobbyOpen') return { ...lobby, gameState, key: expected.lobbyKey }
  if (hook === 'canCancel') return { ...lobby, phase: 'CANCELLED' }
  if (hook !== 'onEntry') return { ...lobby, gameState, phase, step: lobby.step + 1 }
  const count = lobby.participantCount + 1
  return { ...lobby, gameState, pot: lobby.pot + stake, participantCount: count, contributionCount: count }
}

function viewOf(lobby, accounts, random) {
  const { requiredStake: stake, turnSeconds } = bones.codecs.config.decode(lobby.config)
  const state = bones.codecs.state.decode(lobby.gameState)
  const turn = { since: state.since, player: state.players[state.turn], turnLength: BigInt(turnSeconds) }
  return { ...turn, phase: lobby.phase, opener: lobby.opener, stake, state, accounts, random }
}

function playOnce(random, { ending, accounts, token, startsAt, throughHub }) {
  const stakes = [0n, 1n, BigInt(random.below(10 ** 6)), BigInt(random.below(10 ** 14)) * 10_007n]
  const stake = random.pick(throughHub ? stakes : [...stakes, BigInt(random.word()) / 2n, maxUint256 / 2n])
  const config = words(stake, random.pick([5, 6 + random.below(600), 65_535]))
  const feeBps = throughHub ? 200 : random.pick([0, 200, random.below(1000)])
  const seats = random.pick([accounts.slice(0, 2), accounts.slice(0, 2).reverse()])
  const opener = random.pick([seats[0], accounts[2]])
  const endAt = random.below(45)

  const empty = { id: 1n, key: zeroHash, pot: 0n, participantCount: 0, contributionCount: 0, step: 0, gameState: '0x' }
  let lobby = { ...empty, opener, token, feeBps, config, phase: 'WAITING_FOR_PLAYERS' }
  const calls = []
  let next = { hook: 'onLobbyOpen', label: 'open', actor: opener, time: startsAt }
  for (;;) {
    const call = { data: random.bytes(random.below(3)), ...next, lobby, isMined: true }
    const expected = askEngine(call)
    if (!expected) throw new Error(`The engine refuses the ${call.label} after step ${lobby.step}.`)
    lobby = advance(lobby, { ...call, expected })
    calls.push({ ...call, expected, after: lobby })
    if (!isLive(lobby.phase)) return calls
    next = nextCall(lobby, { ending, endAt, seats, now: call.time }, viewOf(lobby, accounts, random))
  }
}

/** How a script ends. A draw is told apart by whether its pot halves evenly. */
export function endingOf(calls) {
  const { label, expected, after } = calls.findLast(({ isMined, hook }) => isMined && hook !== 'getClaim')
  if (endings.includes(label)) return label
  if (expected.recipients.length === 1) return 'win'
  return splitPot(after.pot, after.feeBps).distributable % 2n === 1n ? 'draw with dust' : 'even draw'
}

/** Before and after the play, all probes are tried. During it, a sample of each group. */
function probesAfter({ after: lobby, time }, accounts, random) {
  const isInPlay = isLive(lobby.phase) && lobby.step > 0
  const sample = (group) =>
    group.filter(() => !isInPlay || random.below(group[0].hook === 'onPlayerAction' ? 6 : 20) === 0)
  const probes = probeGroups(viewOf(lobby, accounts, random)).flatMap(sample)
  return [{ hook: 'liveness', label: 'waits' }, ...probes].map((probe) => ({
    data: '0x',
    time: time + 1n,
    ...probe,
    lobby,
  }))
}

/**
 * A whole match as the engine sees it: a list of hook calls, each with the lobby before it and the engine's answer.
 * Those marked `isMined` move the match on, and the others are probes. Matches are played until one ends as wanted.
 */
export function scriptMatch({ seed, hasDust, ...table }) {
  const random = createRandom(seed)
  const wanted = table.ending === 'draw' ? (hasDust ? 'draw with dust' : 'even draw') : table.ending
  let mined = playOnce(random, table)
  for (let tries = 1; endingOf(mined) !== wanted; tries++) {
    if (tries === 20_000) throw new Error(`None of ${tries} matches ended in a ${wanted}.`)
    mined = playOnce(random, table)
  }

  const [{ lobby: unopened, actor: opener }, last] = [mined[0], mined.at(-1)]
  const openings = openProbes({ opener, now: table.startsAt }).map((probe) => ({
    ...probe,
    lobby: { ...unopened, config: probe.config },
  }))
  const claims = (table.ending === 'draw' ? last.expected.recipients : []).map((player, index) => ({
    hook: 'getClaim',
    label: 'paid claim',
    claimId: padAddress(player),
    actor: table.accounts[3],
    data: '0x',
    time: last.time + BigInt(1 + index),
    lobby: last.after,
    after: last.after,
    isMined: true,
  }))
  const calls = [
    ...openings,
    ...mined.flatMap((call) => [call, ...probesAfter(call, table.accounts, random)]),
    ...claims,
  ]
  return calls.map((call) => ({ ...call, expected: askEngine(call) }))
}
