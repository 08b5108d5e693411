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
