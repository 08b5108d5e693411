import type { Address, Hex } from 'viem'
import type { Quote } from '../game/gameEngine.js'
import type { RawLog } from '../log/decodeHubEvent.js'
import type { LobbyPhase } from '../phases.js'
import type { AdaptedEvent } from './adaptedEvent.js'
import type { HubGap } from './hubGaps.js'

/** Calls a view of the hub, at a block that Potkeeper has chosen. It throws if the call reverts. */
export type HubCall = (data: Hex) => Promise<Hex>

/** What a hub's own view says of a lobby. `audit` compares each field that is there. */
export type LobbyByCall = { phase: LobbyPhase; step?: number; pot?: bigint; gameState?: Hex }

/**
 * Lets Potkeeper follow and keep a hub that it did not deploy: the hub's logs to our events, and our calls to its own.
 * Its games must be `IPvpGameV2` contracts, or at least have the `liveness` view.
 */
export type HubAdapter = {
  name: string
  /** Change it with every change to `toEvents`: the hub's history is then indexed again. */
  build: string
  /** What the hub does not log. No adapted hub has our digest, so that goes without saying. */
  lacks?: readonly Exclude<HubGap, 'digest'>[]
  /**
   * The events that one log stands for, in order; none for a log of no interest. It is pure.
   *
   * @param transaction All the hub's logs of that transaction, for what the hub tells only in a later one.
   */
  toEvents(log: RawLog, transaction: readonly RawLog[]): readonly AdaptedEvent[]
  /** The data of each call to the hub. The keeper leaves out a duty that has none. */
  calls: {
    /** Only for the API's `joinCall`. */
    enter?(lobbyId: bigint, stake: bigint): Hex
    /** Only for the `call` of the API's `legalEntries`. */
    enterWith?(lobbyId: bigint, stake: bigint, entryData: Hex): Hex
    start?(lobbyId: bigint): Hex
    act?(lobbyId: bigint, actionData: Hex): Hex
    cancel?(lobbyId: bigint): Hex
    claim?(lobbyId: bigint, claimId: Hex): Hex
    payout?(lobbyId: bigint): Hex
    refund?(lobbyId: bigint, participant: Address): Hex
  }
  readLobby(call: HubCall, lobbyId: bigint): Promise<LobbyByCall>
  /** Without it, the game's `getClaim` is called in the hub's name. `undefined` if there is no such claim. */
  readClaim?(call: HubCall, lobbyId: bigint, claimId: Hex): Promise<Quote | undefined>
}
