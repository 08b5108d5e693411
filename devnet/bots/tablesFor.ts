import type { GameEngine } from '../../engine/index.js'
import { leavingAfterOneRound, type TableScript, tableScripts } from './tableScripts.js'

const STAKE = 10n
/** Each table polls the chain while it plays. */
const MAX_OFFERINGS = 4
/** Time enough for a bot on a busy machine. */
const EASY_CLOCK_SECONDS = 15

function tablesOf(game: string, engine: GameEngine): TableScript[] {
  return engine.descriptor.offerings.slice(0, MAX_OFFERINGS).flatMap((offering, index): TableScript[] => {
    const clocks = offering.clocks.toSorted((a, b) => a - b)
    const [shortest = EASY_CLOCK_SECONDS] = clocks
    const clockSeconds = clocks.find((clock) => clock >= EASY_CLOCK_SECONDS) ?? clocks.at(-1) ?? shortest
    const plays = { name: `games.${game}.${offering.id}`, game, engine, offering, stake: STAKE, clockSeconds }
    if (index > 0 || offering.timeoutPolicy === 'NONE') return [plays]
    const stalls = { ...plays, name: `${plays.name}.stall`, clockSeconds: shortest }
    if (!engine.transcript) return [plays, { ...stalls, silent: 'guests' }]
    return [
      { ...plays, seatCount: Math.max(...offering.seatCounts) },
      { ...stalls, ...leavingAfterOneRound },
    ]
  })
}

/**
 * The built-in tables, and those of each game of the config that has an engine and a contract: one that plays each of
 * its offerings, and one at which the keeper has a silent player to deal with, or every seat of a transcript game.
 */
export function tablesFor(
  games: readonly { name: string; engine: GameEngine | undefined; contract: string | undefined }[],
): TableScript[] {
  const own = games.flatMap(({ name, engine, contract }) => (engine && contract ? tablesOf(name, engine) : []))
  // A config's contract may have the name of a built-in game, and is then deployed in its place.
  const builtIn = tableScripts.filter(({ game }) => !games.some(({ name, contract }) => contract && name === game))
  return [...builtIn, ...own]
}
