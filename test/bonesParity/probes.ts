import { concat, maxUint256, toHex, zeroAddress, zeroHash } from 'viem'
import { encodeLivenessAction, isLive, padAddress } from '../../engine/index.js'

// Calls that are put to the contract and the engine alike, and never mined. They are chosen without asking the engine
// what is allowed, and each is one that the hub would forward in that phase.

export const words = (...values) => concat(values.map((value) => toHex(value, { size: 32 })))

export function openProbes({ opener, now }) {
  const configs = [
    words(0, 5),
    words(1, 4),
    words(1, 0),
    words(1, 65_535),
    words(1, 65_536 + 30),
    words(maxUint256 / 2n, 30),
    words(maxUint256 / 2n + 1n, 30),
    words(1, 30).slice(0, -2),
    `${words(1, 30)}00`,
    words(1, 30, 0),
    '0x',
  ]
  return configs.map((config) => ({ hook: 'onLobbyOpen', label: 'open', actor: opener, data: '0x', time: now, config }))
}

function entryProbes({ accounts, stake }) {
  const stakes = [stake, stake + 1n, stake / 2n]
  return accounts.flatMap((actor) => stakes.map((stake) => ({ hook: 'onEntry', label: 'entry', actor, stake })))
}

function cancelProbes({ accounts, opener, since, random }) {
  return [1n, 3599n, 3600n, 86_399n, 86_400n].flatMap((delay) =>
    [opener, random.pick(accounts)].map((actor) => ({
      hook: 'canCancel',
      label: 'cancel',
      actor,
      time: since + delay,
    })),
  )
}

function claimProbes({ accounts }) {
  const ids = accounts.map(padAddress)
  const dirtyIds = ids.map((id) => `0x01${id.slice(4)}`)
  return [...ids, ...dirtyIds, zeroHash].map((claimId) => ({ hook: 'getClaim', label: 'claim', claimId }))
}

function moveProbes({ accounts, player, random }) {
  const wellFormed = [0, 1].flatMap((kind) => [0, 1, 2].map((column) => words(kind, column)))
  const move = random.pick(wellFormed)
  const malformed = [
    ...[words(2, 0), words(0, 3), words(1, 3), words(256, 0), words(257, 0), words(1, 256), words(1, 2n ** 255n)],
    ...['0x', move.slice(0, -2), `${move}00`, `${move}${zeroHash.slice(2)}`, random.bytes(36), random.bytes(64)],
    `${encodeLivenessAction('RESIGN')}00`,
  ]
  const other = random.pick(accounts.filter((account) => account !== player))
  return [
    ...wellFormed.map((data) => ({ label: 'move', actor: player, data })),
    ...[words(0, 0), words(1, random.below(3))].map((data) => ({ label: 'move out of turn', actor: other, data })),
    ...malformed.map((data) => ({ label: 'malformed move', actor: player, data })),
  ]
}

function livenessProbes({ accounts, player, since, turnLength, random }) {
  const [dueAt, forfeitAt] = [since + turnLength, since + 3n * turnLength]
  const at = (label, action, time, subject = random.pick([zeroHash, player])) => ({
    label: `${action} ${label}`,
    actor: random.pick(accounts),
    data: encodeLivenessAction(action, subject),
    time,
  })
  const wrongSubject = random.pick([
    ...accounts.filter((account) => account !== player),
    `0x01${padAddress(player).slice(4)}`,
  ])
  return [
    at('at its deadline', 'SKIP', dueAt),
    at('a second later', 'SKIP', dueAt + 1n),
    at('at its deadline', 'FORFEIT', forfeitAt),
    at('a second later', 'FORFEIT', forfeitAt + 1n),
    ...['SKIP', 'FORFEIT'].map((action) => at('of another subject', action, forfeitAt + 1n, wrongSubject)),
    at('when overdue', 'ADVANCE', forfeitAt + 1n),
    ...[zeroAddress, random.word()].map((subject) => at('by anyone', 'RESIGN', since + 1n, subject)),
  ]
}

/** Every probe that suits the lobby's phase, in groups. */
export function probeGroups(view) {
  const groups = [claimProbes(view)]
  if (isLive(view.phase)) groups.push(entryProbes(view), cancelProbes(view))
  if (view.phase === 'WAITING_FOR_PLAYERS')
    groups.push(view.accounts.map((actor) => ({ hook: 'onLobbyStart', label: 'start', actor })))
  if (view.phase === 'WAITING_RANDOMNESS') {
    const awkward = [zeroHash, `0x${'ff'.repeat(32)}`, `0x${'fc'.repeat(31)}fb`, `0xfcfd${view.random.word().slice(6)}`]
    groups.push(awkward.map((data) => ({ hook: 'onRandomness', label: 'randomness', data })))
  }
  if (view.phase === 'WAITING_PLAYER_ACTION') {
    for (const probes of [moveProbes(view), livenessProbes(view)])
      groups.push(probes.map((probe) => ({ hook: 'onPlayerAction', ...probe })))
  }
  return groups
}
