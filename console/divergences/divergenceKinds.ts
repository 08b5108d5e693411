import type { DivergenceKind } from '../generated/operations.js'

export const divergenceKinds: Record<DivergenceKind, string> = {
  STATE: 'The contract and the engine reached different states.',
  PHASE: 'A step led to another phase than the engine expected.',
  RECIPIENTS: 'The contract named other recipients of the pot than the engine.',
  CLAIM: 'A claim paid something else than the engine expected.',
  REJECTED: 'The chain took a move that the engine refuses.',
  FOLD: 'The running hash of a seat’s commitments differs.',
  SETTLEMENT: 'The contract worked out another result than the engine.',
  LEDGER: 'The hub’s own arithmetic does not add up.',
  ENGINE_ERROR: 'The engine failed.',
  PREVIEW: 'The contract’s preview of a run differs from the engine’s run.',
  PROOF: 'The chain took a deck whose proof does not hold.',
  PAIRING: 'A tournament’s seeds or pairings do not follow from its draw and its results.',
  RESULT: 'A tournament recorded another result than the match had.',
  STANDINGS: 'A tournament’s places do not follow from its results.',
  PRIZE: 'A tournament’s pool, prizes or refunds do not add up.',
  PROFILE: 'A profile’s record or holder does not follow from its tournaments.',
}
