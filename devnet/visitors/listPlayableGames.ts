import { type Address, zeroHash } from 'viem'
import {
  builtInEngines,
  createLedger,
  findEngine,
  type GameEngine,
  type Offering,
  pushflip,
} from '../../engine/index.js'
import { devDealer } from '../bots/devWorkers.js'
import { againstTheHouse } from '../bots/pushflipTactics.js'
import { TOKEN_UNIT } from '../bots/tableMatch.js'

/** The first of `seatCounts` and of `clocks` is the default. A game without seats has no counts. */
export type PlayableOffering = { offering: Offering; seatCounts: number[]; clocks: number[] }

export type PlayableGame = {
  /** Its name in `dev.json`. */
  id: string
  address: Address
  engine: GameEngine
  offerings: PlayableOffering[]
  /** Where the House takes the last seat: how many times the least stake each seat puts up. */
  houseMultiple?: bigint
}

type Configured = {
  engines: readonly GameEngine[]
  games: readonly { name: string; engine: GameEngine | undefined; contract: string | undefined }[]
}

/** In whole tokens. */
export const VISITOR_STAKE = 10n
const MAX_SEATS = 8
const MAX_CLOCK_SECONDS = 600
const LEAST_HUMAN_SECONDS = 15
/** An entry in mid-match takes two transactions: the allowance, and itself. */
const LEAST_BUYER_SECONDS = 30
const USUAL_CLOCK_SECONDS = 20
const ONE_MISS_SECONDS = 60

const ascending = (a: number, b: number): number => a - b

function takesClock(engine: GameEngine, offering: Offering, seatCount: number, clockSeconds: number): boolean {
  const someone: Address = `0x${'1'.repeat(40)}`
  const now = BigInt(Math.floor(Date.now() / 1000))
  try {
    const stake = VISITOR_STAKE * TOKEN_UNIT
    const config = engine.configure({
      offering,
      seatCount,
      clockSeconds,
      stake,
      opener: someone,
      dealer: devDealer,
      now,
    })
    const totals = { pot: 0n, participantCount: 0, contributionCount: 0, feeBps: 0, step: 0 }
    const terms = { key: zeroHash, opener: someone, token: someone, config: engine.codecs.config.encode(config) }
    const lobby = { id: 1n, phase: 'WAITING_FOR_PLAYERS', gameState: '0x', ...totals, ...terms } as const
    const scope = { lobby, ledger: createLedger(), chainId: 1, hub: someone, blockNumber: 1n, timestamp: now }
    return engine.open({ ...scope, config }, { opener: someone, data: '0x' }).ok
  } catch {
    return false
  }
}

/**
 * The default is a clock that a person can meet, and that lets the keeper end an abandoned match within two minutes.
 * Where moves are skipped, that takes about five clocks: two skips, and then the longer wait for a forfeit.
 */
function clocksOf(engine: GameEngine, offering: Offering, seatCount: number): number[] {
  const least = engine.legalEntries ? LEAST_BUYER_SECONDS : LEAST_HUMAN_SECONDS
  const usual = Math.max(least, USUAL_CLOCK_SECONDS)
  const longest = offering.timeoutPolicy === 'SKIP' && !engine.transcript ? usual : ONE_MISS_SECONDS
  const own = offering.clocks.toSorted(ascending)
  const humane = own.filter((clock) => clock >= least)
  const first =
    humane.find((clock) => clock <= longest) ??
    (takesClock(engine, offering, seatCount, usual) ? usual : (humane[0] ?? own.at(-1)))
  return [...new Set([first ?? usual, ...own.filter((clock) => clock <= MAX_CLOCK_SECONDS)])]
}

function playable(engine: GameEngine, offering: Offering): PlayableOffering[] {
  const counts = offering.seatCounts.filter((count) => count <= MAX_SEATS).sort(ascending)
  if (counts.length === 0 && offering.seatCounts.length > 0) return []
  const seatCounts = [...counts.filter((count) => count > 1), ...counts.filter((count) => count === 1)]
  return [{ offering, seatCounts, clocks: clocksOf(engine, offering, seatCounts[0] ?? 0) }]
}

function engineOf(id: string, { engines, games }: Configured): GameEngine | undefined {
  // A config's contract may have the name of a built-in game, and is then deployed in its place.
  const own = games.find(({ name, contract }) => contract && name === id)
  if (own) return own.engine
  const builtIn = builtInEngines.find(({ descriptor }) => descriptor.rulesId === id)
  return builtIn && findEngine(engines, builtIn.descriptor)
}

/** Each deployed game that has an engine. The drifted twin of Bones has none: its contract breaks the rules. */
export function listPlayableGames(config: Configured, deployed: Record<string, Address>): PlayableGame[] {
  return Object.entries(deployed).flatMap(([id, address]) => {
    const engine = engineOf(id, config)
    const offerings = engine?.descriptor.offerings.flatMap((offering) => playable(engine, offering)) ?? []
    if (!engine || offerings.length === 0) return []
    return [{ id, address, engine, offerings, ...(engine.applyMove === pushflip.applyMove && againstTheHouse) }]
  })
}
