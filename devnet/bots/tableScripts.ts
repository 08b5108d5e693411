/** What the two bots at one table do, match after match. The host opens the lobby, and the guest joins it. */
export type TableScript = {
  /** The bots' keys are derived from it. */
  name: string
  game: 'bones' | 'bonesDrifted'
  /** In whole tokens. */
  stake: bigint
  turnSeconds: number
  /** The host takes a seat, and calls the lobby off. */
  cancels?: boolean
  /** How long a full lobby is left for the keeper to start. */
  startDelayMs?: number
  /** The guest never moves. */
  stalls?: boolean
  /** The guest resigns on its first turn from this step on. */
  resignsAtStep?: number
  /** Any knock-out is played, whatever it scores. */
  seeksKnockOut?: boolean
}

export const tableScripts: readonly TableScript[] = [
  { name: 'play', game: 'bones', stake: 100n, turnSeconds: 20 },
  { name: 'stall', game: 'bones', stake: 50n, turnSeconds: 5, stalls: true },
  { name: 'resign', game: 'bones', stake: 25n, turnSeconds: 20, startDelayMs: 15_000, resignsAtStep: 10 },
  { name: 'cancel', game: 'bones', stake: 20n, turnSeconds: 20, cancels: true },
  { name: 'drift', game: 'bonesDrifted', stake: 10n, turnSeconds: 20, seeksKnockOut: true },
]
