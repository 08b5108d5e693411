import { encodeFunctionData } from 'viem'
import { decideCall } from '../../devnet/bots/decideCall.js'
import { pvpHubAbi as abi, builtInEngines as engines, isLive } from '../../engine/index.js'
import { seededRandom } from '../support/seededRandom.js'
import { listDuties } from './listDuties.js'
import { dealFates, dealPointOf, dealPoints, dueOfDeal, planDeal } from './planDeal.js'

/** Where a lobby can be found with nobody looking after it. */
export const leavingPoints = [
  'unfilled',
  'unstarted',
  'awaitingRandomness',
  'midMatch',
  'unsettled',
  'unclaimed',
  'cancelled',
  ...dealPoints,
]

/** Each game's lobbies take these in turn. A game that has no such point is played on, and left later. */
const fates = ['midMatch', 'unfilled', 'awaitingRandomness', 'cancelled', 'unstarted', 'silentProvider', 'playedOn']
const MAX_LIVE = 150
const MOST_WITHOUT_SEATS = 5
/** Few enough that some transcript games are played to their last round before they are left. */
const MOST_ROUNDS = 3
/** Those who never race the keeper leave when a deadline is this near. */
const MARGIN_SECONDS = 3n

const call = (functionName, ...args) => encodeFunctionData({ abi, functionName, args })

function pointOf({ phase }, duties) {
  if (phase === 'WAITING_FOR_PLAYERS') return duties.some(({ kind }) => kind === 'start') ? 'unstarted' : 'unfilled'
  if (duties.some(({ kind }) => kind === 'settle')) return 'unsettled'
  return (
    { WAITING_RANDOMNESS: 'awaitingRandomness', RESOLVED: 'unclaimed', CANCELLED: 'cancelled' }[phase] ?? 'midMatch'
  )
}

/** All that is chosen for a lobby. It follows from its id, so it holds for whichever lobby has that id after a reorg. */
function planOf(seed, id, players) {
  const random = seededRandom(`${seed}/lobby ${id}`)
  const turn = Number(id) - 1
  const engine = engines[turn % engines.length]
  const itsFates = engine.dealerOf ? dealFates : fates
  const fate = itsFates[Math.floor(turn / engines.length) % itsFates.length]
  const offering = random.pick(engine.descriptor.offerings)
  const seatCount = random.pick(offering.seatCounts) ?? 0
  const full = seatCount || 2 + random.below(MOST_WITHOUT_SEATS - 1)
  const size = { unfilled: 1, cancelled: 1 + random.below(full) }[fate] ?? full
  const first = random.below(players.length)
  const secret = random.word()
  const party = Array.from({ length: size }, (_, index) => ({
    address: players[(first + index) % players.length],
    secretFor: () => secret,
  }))
  // Odd stakes leave dust in fees and in halves, and no two lobbies have the same config.
  const stake = 10n ** 18n + id * 1000n + BigInt(random.below(1000))
  const choice = { offering, seatCount, clockSeconds: random.pick(offering.clocks), stake, opener: party[0].address }
  if (engine.dealerOf) {
    const [dealer, sponsor] = [full, random.below(full + 2)].map((index) => players[(first + index) % players.length])
    const config = engine.configure({ ...choice, dealer })
    const deal = planDeal({ id, fate, party, dealer, sponsor, config }, random)
    return { engine, fate, party, choice: { ...choice, dealer }, deal }
  }
  // The first of a game's matches is left as soon as it has begun, and the next one move later.
  const round = Math.floor(turn / engines.length / fates.length)
  const leavesAtStep = fate === 'midMatch' ? 1 + (round % 8) : fate === 'awaitingRandomness' ? 2 : 3 + random.below(12)
  const resigns = fate === 'playedOn' && random.chance(0.5)
  const shortened = engine.transcript && { rounds: 1 + random.below(MOST_ROUNDS) }
  return { engine, fate, party, choice, shortened, leavesAtStep, resigns }
}

/**
 * The players of every lobby, who open it, play through its engine, and leave. With `comeBack` they now and then
 * return to make a late move or collect, in a race with the keeper. Without it they never race it.
 */
export function createPlayers(world, { seed, comeBack }) {
  const { book, chain, send } = world
  const random = seededRandom(`${seed}/players`)
  const gone = new Set()
  // Hashing a deck is slow.
  const plans = new Map()
  const planFor = (id) => plans.get(id) ?? plans.set(id, planOf(seed, id, world.players)).get(id)
  const left = Object.fromEntries(leavingPoints.map((point) => [point, new Set()]))

  async function open(id) {
    const { engine, fate, choice, shortened } = planFor(id)
    const config = engine.codecs.config.encode({
      ...engine.configure({ ...choice, now: book.head.timestamp }),
      ...shortened,
    })
    const opening = call('openLobby', chain.games[engine.descriptor.rulesId], chain.token, config, '0x', [])
    gone.delete(id)
    if (fate !== 'silentProvider') return send(choice.opener, opening)
    await send(chain.owner, call('setRandomnessProvider', world.silentProvider))
    await send(choice.opener, opening)
    await send(chain.owner, call('setRandomnessProvider', chain.provider))
  }

  function hasLeft({ fate, party, leavesAtStep }, lobby, duties) {
    if (!isLive(lobby.phase)) return true
    const isSeated = lobby.participantCount >= party.length
    const mayStart = duties.some(({ kind, from }) => kind === 'start' && from <= book.head.timestamp)
    if (lobby.step === 0 && isSeated && fate !== 'cancelled' && (fate === 'unstarted' || !mayStart)) return true
    if (lobby.phase === 'WAITING_RANDOMNESS' && ['awaitingRandomness', 'silentProvider'].includes(fate)) return true
    if (lobby.step >= leavesAtStep) return true
    return isKeepersSoon(lobby, duties)
  }

  function hasLeftTable({ fate, deal }, ctx, duties) {
    // Nobody sends anything in this stage, and the randomness starts the dealer's clock afresh.
    if (ctx.lobby.phase === 'WAITING_RANDOMNESS') return !deal.DECK
    const hasMore = dueOfDeal(deal, ctx).length > 0 || fate === 'cancelled'
    return !isLive(ctx.lobby.phase) || !hasMore || isKeepersSoon(ctx.lobby, duties)
  }

  function isKeepersSoon(lobby, duties) {
    // A start that is open as soon as the seats are full is the players' own for ten seconds.
    const keepersAt = ({ kind, from }) => (kind === 'start' && from <= lobby.changedAt ? lobby.changedAt + 10n : from)
    return duties.some((duty) => keepersAt(duty) <= book.head.timestamp + MARGIN_SECONDS)
  }

  function nextCall(plan, { engine, ctx }, duties) {
    const { lobby } = ctx
    if (!isLive(lobby.phase)) return { by: plan.party[0], data: random.pick(duties)?.data }
    const settlements = duties.filter(({ kind }) => kind === 'settle')
    if (settlements.length > 0) return { by: plan.party[0], data: random.pick(settlements).data }
    if (plan.fate === 'cancelled' && lobby.participantCount >= plan.party.length)
      return { by: { address: lobby.opener }, data: call('cancelLobby', lobby.id, '0x') }
    // Those who come back to a table play on, but take no seat.
    if (plan.deal && lobby.step === 0) return undefined
    const script = { engine, resignsAtStep: plan.resigns ? plan.leavesAtStep - 2 : undefined }
    return decideCall(script, plan.party, ctx, 0)
  }

  return {
    /** The lobbies that have been seen at each leaving point, with their players gone. */
    left,
    hasLeft: (id) => gone.has(id),
    /** The lobbies that are live or hold money. An empty one is never given up, as nobody else would end it. */
    unfinished: () => [...book.matches.values()].filter(({ header }) => isLive(header.phase) || header.held > 0n),
    /** Sends what goes into the next block, and opens up to `opens` lobbies. */
    async act(opens) {
      const unfinished = this.unfinished()
      for (const match of unfinished) {
        const { id, phase, pot, opener, held } = match.header
        const [plan, duties] = [planFor(id), listDuties(book, match)]
        const table = plan.deal && book.open(match).ctx
        if (table ? hasLeftTable(plan, table, duties) : hasLeft(plan, match.header, duties)) gone.add(id)
        if (gone.has(id) && pot === 0n) {
          const mayCancel = duties.some(({ kind, from }) => kind === 'cancel' && from <= book.head.timestamp)
          await send(mayCancel ? world.rival : opener, call('cancelLobby', id, '0x'))
          continue
        }
        if (gone.has(id) && held > 0n)
          left[(table && isLive(phase) && dealPointOf(table)) || pointOf(match.header, duties)].add(id)
        if (gone.has(id) && !(comeBack && id % 4n === 0n && random.chance(0.2))) continue
        if (table && !gone.has(id)) {
          const due = dueOfDeal(plan.deal, table)
          for (const { by, data } of due) await send(by, data)
          if (due.length > 0) continue
        }
        const next = nextCall(plan, book.open(match), duties)
        if (next?.data) await send(next.by.address, next.data)
      }
      const count = Math.min(opens, MAX_LIVE - unfinished.length)
      for (let index = 1; index <= count; index++) await open(BigInt(book.matches.size + index))
    },
  }
}
