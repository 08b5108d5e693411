import { isDeepStrictEqual } from 'node:util'
import type { GameEngine } from '../../engine/index.js'
import type { Catalogue } from '../createCatalogue.js'

type Clock = { blockNumber: bigint; timestamp: bigint }

/** Whether an engine would answer differently at a later block. It reads nothing from the database. */
export type Probe = (now: Clock & { chainTime: bigint }) => boolean

type Hook = (match: Clock, ...rest: unknown[]) => unknown

const HOOKS = ['enter', 'seats', 'seatsToAct', 'view', 'legalMoves', 'forcedMove', 'outcome'] as const
/** Each holds a match in memory. A result that needs more is read again now and then instead. */
const MAX_PROBES = 200
const UNPROBED_SECONDS = 10n

/** Of a verdict, only whether it accepts is shown. The state that it leads to may well hold the time. */
function outcomeOf(name: string, ask: () => unknown): unknown {
  try {
    const answer = ask()
    return name === 'enter' ? Object(answer).ok : answer
  } catch {
    return 'It threw.'
  }
}

const later = (a: bigint, b: bigint): bigint => (a > b ? a : b)

function watchHook(name: string, hook: Hook, probes: Probe[]): Hook {
  // As `ofMatch` asks them: an entry would be in the next block, and the rest is as of the head.
  const timeOf = (now: Parameters<Probe>[0]): bigint => (name === 'enter' ? now.chainTime : now.timestamp)
  return (match, ...rest) => {
    let readsClock = false
    const watched = new Proxy(match, {
      get(target, key) {
        readsClock ||= key === 'timestamp' || key === 'blockNumber'
        return Reflect.get(target, key)
      },
    })
    const at = ({ blockNumber, timestamp }: Clock): unknown => {
      const clock = { blockNumber: later(blockNumber, match.blockNumber), timestamp: later(timestamp, match.timestamp) }
      return outcomeOf(name, () => hook({ ...match, ...clock }, ...rest))
    }
    try {
      return hook(watched, ...rest)
    } finally {
      if (readsClock && probes.length < MAX_PROBES) {
        const given = at(match)
        probes.push((now) => !isDeepStrictEqual(at({ ...now, timestamp: timeOf(now) }), given))
      } else if (readsClock && probes.length === MAX_PROBES) {
        probes.push((now) => timeOf(now) >= match.timestamp + UNPROBED_SECONDS)
      }
    }
  }
}

/**
 * The same catalogue, whose engines leave a probe whenever an answer looks at the clock. So a window that opens or
 * closes is shown at its block, and no block before it costs a read.
 */
export function watchClock(catalogue: Catalogue, probes: Probe[]): Catalogue {
  const engines = catalogue.engines.map((engine): GameEngine => {
    const hooks = HOOKS.flatMap((name) => {
      const hook: Hook | undefined = Object(engine)[name]?.bind(engine)
      return hook ? [[name, { value: watchHook(name, hook, probes) }]] : []
    })
    return Object.create(engine, Object.fromEntries(hooks))
  })
  return { ...catalogue, engines, mediaOf: (engine) => catalogue.mediaOf(Object.getPrototypeOf(engine)) }
}
