import { size, zeroAddress } from 'viem'
import { listClaims, splitPot } from '../../engine/index.js'
import { askEngine, isForwarded } from '../play/askEngine.js'
import { contextAt, participantsOf } from '../play/position.js'
import { atEachPosition, atEachSpot } from '../shrink/finding.js'
import { show } from '../shrink/formatFinding.js'

const MAX_STATE_BYTES = 16_384
const stepPhases: readonly string[] = ['IN_PROGRESS', 'WAITING_RANDOMNESS', 'WAITING_PLAYER_ACTION', 'RESOLVED']

export const fitsTheHub = atEachPosition(function* ({ lobby: { phase, gameState }, recipients, last }) {
  const bytes = size(gameState)
  if (bytes > MAX_STATE_BYTES) yield `The state is ${bytes} bytes, and the hub takes at most ${MAX_STATE_BYTES}.`
  if (!last || !['onLobbyStart', 'onPlayerAction', 'onRandomness'].includes(last.call.hook)) return
  if (!stepPhases.includes(phase)) yield `A step leads to ${phase}. The hub takes only ${stepPhases.join(', ')}.`
  if (recipients.includes(zeroAddress)) yield 'The zero address is among the recipients, which the hub refuses.'
  if (phase !== 'RESOLVED' && recipients.length > 0) yield 'A step that does not resolve the lobby names recipients.'
})

export const ranksAsItPays = atEachPosition(function* (position) {
  const { lobby, recipients, table } = position
  const outcome = table.engine.outcome(contextAt(position))
  if (lobby.phase !== 'RESOLVED') {
    if (outcome) yield `The lobby is not resolved, and has the outcome ${show(outcome)}.`
    return
  }
  if (!outcome?.reason) return yield 'A resolved lobby needs an outcome, with a reason.'

  const ranking = outcome.ranking.map((place) => place.map((player) => player.toLowerCase()))
  const [ranked, participants] = [ranking.flat(), new Set<string>(participantsOf(position))]
  const wrong = `The ranking is ${show(ranking)}`
  if (ranking.length === 0 || ranking.some((place) => place.length === 0)) yield `${wrong}, with an empty place.`
  if (new Set(ranked).size < ranked.length) yield `${wrong}, which names a player twice.`
  for (const player of ranked) if (!participants.has(player)) yield `${wrong}, and ${player} never entered.`

  // A game may pay several places, or name no recipients and leave it to the claims.
  const winners = ranking[0] ?? []
  const isPaid = recipients.length === 0 || winners.every((winner) => recipients.some((one) => one === winner))
  if (!isPaid) yield `${wrong}, and the recipients are ${show(recipients)}.`
})

export const claimsSumToPot = atEachSpot(function* ({ position, calls }) {
  if (!isForwarded(position, { hook: 'getClaim' })) return
  const { lobby, recipients, table } = position
  const claims = listClaims(table.engine, contextAt(position), recipients)
  const quoted = show(claims.map(({ recipient, amount }) => ({ recipient, amount })))
  if (claims.some(({ recipient, amount }) => recipient === zeroAddress || typeof amount !== 'bigint' || amount < 0n)) {
    yield `Each claim needs a recipient and a bigint from 0, and they are ${quoted}.`
  }
  const sum = claims.reduce((total, { amount }) => total + amount, 0n)
  const { distributable } = splitPot(lobby.pot, lobby.feeBps)
  if (sum !== distributable) yield `The claims sum to ${sum}, and the pot less the fee is ${distributable}: ${quoted}`

  // The hub pays each id once, so a second id for the same share takes someone else's.
  for (const call of calls.filter(({ claimId }) => claimId && !claims.some((claim) => claim.claimId === claimId))) {
    const verdict = askEngine(position, call)
    if (!verdict.ok || verdict.value.amount === 0n) continue
    yield { position, call, problem: `The pot is shared out, and one more id is quoted ${verdict.value.amount}.` }
  }
})
