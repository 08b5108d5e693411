import type { Address } from 'viem'

/** Text by locale, such as `{ en: 'Bones', 'pt-BR': 'Ossos' }`. */
export type Localised = Readonly<Record<string, string>>

/** `hex` is `#rrggbb`. */
export type SeatColour = { key: string; name: Localised; hex: string }

/**
 * What follows a missed deadline. `SKIP`: a move is forced, and a longer silence may forfeit. `FORFEIT`: the player
 * loses. `NONE`: no player ever owes a move.
 */
export type TimeoutPolicy = 'SKIP' | 'FORFEIT' | 'NONE'

/** One way to play a game, as a lobby browser would list it. */
export type Offering = {
  id: string
  name: Localised
  /** The numbers of seats to choose from. Empty for a game without seats, which any number may enter. */
  seatCounts: readonly number[]
  /** The clocks to choose from, in seconds. */
  clocks: readonly number[]
  timeoutPolicy: TimeoutPolicy
  /** Whether a player may take a move back, by a move of its own that joins the transcript. */
  undo: boolean
  /** In seat order, for the largest seat count. */
  seatColours?: readonly SeatColour[]
}

export type EngineDescriptor = {
  /** What the contract's `rules()` reports. */
  rulesId: string
  rulesVersion: number
  /** This engine's own version. Change it with every change to its rules: history is then replayed. */
  build: string
  name: Localised
  offerings: readonly Offering[]
}

/** What an opener has chosen from an offering. `seatCount` is 0 where the offering has none. */
export type LobbyChoice = {
  offering: Offering
  seatCount: number
  clockSeconds: number
  stake: bigint
  opener: Address
  /** For a game that has one. Without it, the opener deals. */
  dealer?: Address | undefined
  /** The chain's time. */
  now: bigint
}

/** An engine's identity as divergences record it, such as `bones@1+1.0.0`. */
export function engineBuild({ descriptor }: { descriptor: EngineDescriptor }): string {
  return `${descriptor.rulesId}@${descriptor.rulesVersion}+${descriptor.build}`
}

/** The engine that names a contract, or else the one for the rules that it reports, if one is at hand. */
export function findEngine<Engine extends { descriptor: EngineDescriptor; contracts?: readonly Address[] }>(
  engines: readonly Engine[],
  { address, rulesId, rulesVersion }: { address?: Address; rulesId: string | null; rulesVersion: number | null },
): Engine | undefined {
  return (
    engines.find(({ contracts }) => address && contracts?.includes(address)) ??
    engines.find(({ descriptor }) => descriptor.rulesId === rulesId && descriptor.rulesVersion === rulesVersion)
  )
}
