import type { Hex } from 'viem'
import type { Json } from '../divergence.js'
import type { Grammar, Group } from './groups.js'
import type { Instruction } from './packet.js'

/** What every transcript game's config opens with. */
export type TableConfig = { requiredStake: bigint; clockSeconds: number; seats: number; rounds: number }

/** Something that happened in a run, such as a fight. Its fields hold raw ids, and no names. */
export type Emit = (kind: string, fields: Record<string, Json>) => void

/** `emit` is absent where nobody listens, so that `emit?.(…)` builds nothing. */
export type PacketScope<Config> = { config: Config; entropy: Hex; emit?: Emit | undefined }

/**
 * The rules of one seat's run: all that a transcript game adds to the protocol. A `Run` is plain data. For speed these
 * functions change the run that they are given, which is always the caller's own copy.
 */
export type RunRules<Config = unknown, Run = unknown> = {
  grammar: Grammar
  /** A packet with any other instruction is malformed. */
  isInstruction(instruction: Instruction): boolean
  begin(config: Config, entropy: Hex): Run
  /** Begins a group, and returns what runs its instructions. That is called for each in turn, until the run ends. */
  openGroup(run: Run, group: Group, scope: PacketScope<Config>): (instruction: Instruction, index: number) => void
  /** Ends a run that has reached a malformed packet. */
  endMalformed(run: Run, emit?: Emit): void
  /** Why the run has ended, in the game's own word. */
  endOf(run: Run): string | null
  score(run: Run): number
  /** To and from the word that the contract stores. `unpack` throws for one that is no run. */
  pack(run: Run): Hex
  unpack(result: Hex): Run
}
