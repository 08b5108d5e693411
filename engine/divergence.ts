import type { Hex } from 'viem'

/** The kinds in which a tournament's contract, and not a lobby, differs. */
export const tournamentDivergenceKinds = ['PAIRING', 'RESULT', 'STANDINGS', 'PRIZE', 'PROFILE'] as const

export const divergenceKinds = [
  'STATE',
  'PHASE',
  'RECIPIENTS',
  'CLAIM',
  'REJECTED',
  'FOLD',
  'SETTLEMENT',
  'LEDGER',
  'ENGINE_ERROR',
  'PREVIEW',
  'PROOF',
  ...tournamentDivergenceKinds,
] as const
export type DivergenceKind = (typeof divergenceKinds)[number]

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json }

/** One field that differs, such as `boards.1.0.2`. A side that lacks the field has `null`. */
export type FieldDiff = { path: string; engine: Json; chain: Json }

/** Where in a transcript a divergence lies, each from 0, with that instruction. What is not known is `null`. */
export type DivergencePlace = Record<'seat' | 'packet' | 'instruction' | 'opcode' | 'operand', number | null>

/** One place where the chain and the replay disagree. `step` is the lobby's after the event. */
export type Divergence = Partial<DivergencePlace> & {
  position: bigint
  lobbyId: bigint
  /** Set for a tournament's. Then `lobbyId` is the match's lobby, or else the draw's, or else 0, and `step` is the round. */
  tournamentId?: bigint | null
  seq: bigint
  blockNumber: bigint
  step: number
  kind: DivergenceKind
  event: string
  engineBuild: string | null
  engineValue: Json
  chainValue: Json
  diff: FieldDiff[]
  transactionHash: Hex
}
