import type { Hex } from 'viem'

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
] as const
export type DivergenceKind = (typeof divergenceKinds)[number]

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json }

/** One field that differs, such as `boards.1.0.2`. A side that lacks the field has `null`. */
export type FieldDiff = { path: string; engine: Json; chain: Json }

/** One place where the chain and the replay disagree. `step` is the lobby's after the event. */
export type Divergence = {
  position: bigint
  lobbyId: bigint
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
