import { readMedia } from '../devnet/readMedia.js'
import { checkGoldenMatches } from './checks/checkGoldenMatches.js'
import { codecsRoundTrip } from './checks/codecsRoundTrip.js'
import { keepsDeadlines } from './checks/keepsDeadlines.js'
import { acceptsLegalEntries, acceptsLegalMoves, movesOnlyInTurn, skipsByForcedMove } from './checks/moves.js'
import { checkOfferingsStart, checkOwnDescriptor, keepsToOffering } from './checks/offerings.js'
import { isDeterministic, keepsArguments, neverThrows } from './checks/purity.js'
import { claimsSumToPot, fitsTheHub, ranksAsItPays } from './checks/settlement.js'
import { strandsNoPot } from './checks/strandsNoPot.js'
import { commitsAnyPacket, settlesByTranscript } from './checks/transcripts.js'
import { usesNoAmbient } from './checks/usesNoAmbient.js'
import { viewsAreSafe } from './checks/viewsAreSafe.js'
import type { Tally } from './contract/agreesWithContract.js'
import { checkContract } from './contract/checkContract.js'
import type { Settings } from './parseOptions.js'
import { createMatches } from './play/createMatches.js'
import type { Property } from './shrink/finding.js'
import { holdToProperty } from './shrink/holdToProperty.js'

/** `run` rejects if the engine fails the check. Checks may run in any order, or alone. */
export type Check = { name: string; run(): Promise<void> }

const DEFAULT_MATCHES = 24

const properties: Record<string, Property> = {
  'keeps to its offerings': keepsToOffering,
  'is deterministic': isDeterministic,
  'leaves its arguments as they were': keepsArguments,
  'uses no clock and no random numbers': usesNoAmbient,
  'never throws, even on nonsense': neverThrows,
  'decodes what it encodes': codecsRoundTrip,
  'takes only steps that the hub would': fitsTheHub,
  'accepts its legal moves': acceptsLegalMoves,
  'has moves only for the seats to act': movesOnlyInTurn,
  'plays a legal forced move on SKIP': skipsByForcedMove,
  'keeps the deadlines that it states': keepsDeadlines,
  'shows views that are plain data and keep secrets': viewsAreSafe,
  'ranks players as it pays them': ranksAsItPays,
  'quotes claims that sum to the pot': claimsSumToPot,
  'lets a stranger end any match': strandsNoPot,
}

const transcriptProperties: Record<string, Property> = {
  'commits any packet of a seat that owes one': commitsAnyPacket,
  'lets anyone settle a seat, by its own transcript only': settlesByTranscript,
}

/** The checks, which share one set of matches, and the tally that the last of them fills in. */
export function createSuite(settings: Settings): { checks: Check[]; tally: Tally } {
  const { engine, parties, contract, media, golden } = settings
  const matches = createMatches(settings)
  const tally: Tally = { matches: 0, calls: 0, refusals: 0, endings: {} }
  const hold = (property: Property): Promise<void> =>
    holdToProperty(property, matches, settings.matches ?? Math.max(DEFAULT_MATCHES, matches.variantCount()))
  const check = (name: string, run: () => unknown): Check => ({ name, run: async () => void (await run()) })

  const held = {
    ...properties,
    ...(engine.legalEntries && { 'accepts its legal entries': acceptsLegalEntries }),
    ...(engine.transcript && transcriptProperties),
  }
  const checks = [
    check('has a well-formed descriptor', () => checkOwnDescriptor(engine)),
    check('opens, fills and starts a lobby of every offering', () => checkOfferingsStart(engine, parties)),
    ...Object.entries(held).map(([name, property]) => check(name, () => hold(property))),
    ...(media ? [check('ships media that passes the check', () => readMedia(media))] : []),
    ...(golden.length > 0 ? [check('replays its golden matches', () => checkGoldenMatches(engine, golden))] : []),
    check('agrees with its contract', () => checkContract({ engine, contract, tally }, hold)),
  ]
  return { checks, tally }
}
