import type { GameEngine } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { createRandom } from './createRandom.js'
import { listProbes } from './listProbes.js'
import type { Parties } from './partyCalls.js'
import { aims, openingCall, playMatch } from './playMatch.js'
import { type Call, historyOf, type Position } from './position.js'
import { legalEntryCalls, seatsOf, waitsOf } from './readPosition.js'
import { drawTable, drawVenue, type Occasion, offeredVariants, opens, usualOccasion, type Variant } from './tables.js'

/** A position, with the calls to try there: its probes, and the call that was played next. */
export type Spot = { position: Position; calls: readonly Call[] }

export type Matches = {
  seed: string
  /** How many different kinds of lobby they are played in. */
  variantCount(): number
  /** The match with this number, which depends on the seed and the number alone. */
  play(index: number): Position
  /** The spots of a match. They are kept, as every check visits them. */
  spotsOf(index: number): readonly Spot[]
}

export type MatchOptions = {
  engine: GameEngine
  parties?: Parties | undefined
  seed: string
  configs(occasion: Occasion): readonly unknown[]
}

/** The first position of each kind gets every probe, and later ones a few. */
function kindOf(position: Position): string {
  const { phase, participantCount, step } = position.lobby
  const waits = waitsOf(position).map(({ kind }) => kind)
  const forSale = legalEntryCalls(position, position.time).map(({ data }) => data)
  const isPartyAwaited =
    position.table.parties && waitsOf(position).some(({ actor }) => !seatsOf(position).includes(actor))
  const entered = step === 0 && Math.min(participantCount, 2)
  return [phase, entered, position.recipients.length, isPartyAwaited, ...waits, ...forSale].join()
}

export function createMatches({ engine, parties, seed, configs }: MatchOptions): Matches {
  const played: Spot[][] = []
  const seenKinds = new Set<string>()
  let known: Variant[] | undefined

  function variants(): Variant[] {
    if (known) return known
    const random = createRandom(seed)
    const own = configs(usualOccasion).map(
      (_, at): Variant =>
        (occasion) => ({ config: configs(occasion)[at] }),
    )
    const playable = own.filter((variant) => opens(drawTable(drawVenue(engine, random), variant, random)))
    known = [...offeredVariants(engine), ...playable]
    if (known.length === 0) throw new SetupError('There is no lobby to play in. Give the descriptor an offering.')
    return known
  }

  function play(index: number): Position {
    const random = createRandom(`${seed}/${index}`)
    const aim = aims[index % aims.length] ?? 'play'
    const variant = variants()[index] ?? random.pick(variants())
    const wantsDust = (aim === 'draw' || aim === 'ADVANCE') && Math.floor(index / aims.length) % 2 === 0
    return playMatch(drawTable({ ...drawVenue(engine, random), parties }, variant, random, wantsDust), aim, random)
  }

  /** The author's configs are all put to `open`, so that those that it refuses are compared too. */
  function ownOpenings({ table }: Position): Call[] {
    const own = configs({ ...usualOccasion, now: table.openedAt, opener: table.opener })
    return own.map((config) => ({ ...openingCall(table), config: engine.codecs.config.encode(config) }))
  }

  function listSpots(index: number): Spot[] {
    const random = createRandom(`${seed}/${index}/probes`)
    const history = historyOf(play(index))
    return history.map((position, at) => {
      const kind = kindOf(position)
      const calls = listProbes(position, seenKinds.has(kind) ? 'few' : 'all', random)
      if (index === 0 && at === 0) calls.push(...ownOpenings(position))
      seenKinds.add(kind)
      const next = history[at + 1]?.last?.call
      return { position, calls: next ? [next, ...calls] : calls }
    })
  }

  return {
    seed,
    variantCount: () => variants().length,
    play,
    spotsOf(index) {
      while (played.length <= index) played.push(listSpots(played.length))
      return played[index] ?? []
    },
  }
}
