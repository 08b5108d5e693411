import type { Codec, GameEngine, Reader } from '../../engine/index.js'
import { askEngine } from '../play/askEngine.js'
import type { Spot } from '../play/createMatches.js'
import { contextAt, type Position } from '../play/position.js'
import { seatsOf, YEAR } from '../play/readPosition.js'
import { atEachSpot, type Finding, type Property } from '../shrink/finding.js'

/** One call of one of an engine's members. `run` may be called with other arguments, and more than once. */
export type MemberCall = { name: string; args: unknown[]; run(args: unknown[]): unknown }

/** Stands between the suite and a member: it returns or throws as the member does, and reports what it saw. */
export type Watcher = (call: MemberCall, report: (problem: string) => void) => unknown

function watchMembers<Owner extends object>(
  owner: Owner,
  prefix: string,
  around: (call: MemberCall) => unknown,
): Owner {
  return new Proxy({} as Owner, {
    get(_, key) {
      const member: unknown = Reflect.get(owner, key)
      const name = `${prefix}${String(key)}`
      if (typeof member === 'function') {
        return (...args: unknown[]) => around({ name, args, run: (given) => member.apply(owner, given) })
      }
      return name.startsWith('codecs') && member ? watchMembers(member as Codec<unknown>, `${name}.`, around) : member
    },
  })
}

/** A spectator, and each seat with its secret and without. */
export function readersOf(position: Position): Reader[] {
  const seats = seatsOf(position).flatMap((_, seat) => [{ seat }, { seat, secret: position.table.secrets[seat] }])
  return [{ seat: null }, ...seats]
}

/** Every use that a client or the keeper makes of an engine besides its hooks, for seats that do not exist too. */
function* readings(engine: GameEngine, position: Position): Generator<() => unknown> {
  const { choice, secrets } = position.table
  if (position.lobby.phase === 'NONE') {
    if (choice) yield () => engine.configure({ ...choice })
    return
  }
  const ctx = contextAt(position, position.time + (position.depth % 4 === 0 ? YEAR : 0n))
  const { lobby, config, state } = ctx
  yield () => [
    engine.offeringOf(config),
    engine.entryStake(config),
    engine.dealerOf?.(config),
    engine.openings?.({ lobby, config, state }),
  ]
  yield () => [engine.seats(ctx), engine.seatsToAct(ctx), engine.outcome(ctx)]
  const nobody = { seat: position.depth % 2 === 0 ? -1 : seatsOf(position).length, secret: secrets[0] }
  for (const reader of [...readersOf(position), nobody]) {
    yield () => engine.view(ctx, reader)
    yield () => engine.legalMoves(ctx, reader).map((move) => engine.isUndo?.(move))
    yield () => engine.legalEntries?.(ctx, reader)
    if (reader.seat !== null) yield () => engine.forcedMove?.(ctx, reader.seat ?? 0)
  }
}

/** A property that calls every member of the engine at each spot, through the watcher. */
export function watchEngine(watcher: Watcher, { hooksOnly = false } = {}): Property {
  return atEachSpot(function* ({ position, calls }: Spot): Generator<Finding> {
    let problem: string | undefined
    const report = (seen: string): void => {
      problem ??= seen
    }
    const engine = watchMembers(position.table.engine, '', (call) => watcher(call, report))
    for (const reading of hooksOnly ? [] : readings(engine, position)) {
      try {
        reading()
      } catch {
        // Whether a throw is a fault is for the watcher to say.
      }
      if (problem) yield { position, problem }
    }
    for (const call of calls) {
      askEngine(position, call, engine)
      if (problem) yield { position, call, problem }
    }
  })
}
