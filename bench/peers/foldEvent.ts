import type { Hex } from 'viem'
import { foldGovernance } from '../../engine/ledger/foldGovernance.js'
import { foldLobby } from '../../engine/ledger/foldLobby.js'
import type { GovernanceRows, LobbyHeader, LobbyRows } from '../../engine/ledger/rows.js'
import { type HubEvent, isLobbyEntry } from '../../engine/log/hubEvents.js'
import { lobbyPhases, settlementModes } from '../../engine/phases.js'

/** The events that change a read model. The peers ask for no others. */
export const eventNames: readonly HubEvent['name'][] = [
  'LobbyOpened',
  'Contributed',
  'ActionCommitted',
  'RandomnessRequested',
  'RandomnessFulfilled',
  'LobbyResolved',
  'PayoutDeferred',
  'PayoutClaimed',
  'WinningsClaimed',
  'LobbyCancelled',
  'RefundClaimed',
  'GameSet',
  'TokenSet',
  'FeesWithdrawn',
]

/** An event as a peer decoded it. Addresses are in lower case, and small integers may be numbers or bigints. */
export type Decoded = {
  name: HubEvent['name']
  args: { seq: bigint } & Record<string, unknown>
  blockNumber: bigint
  transactionHash: Hex
}

export type Rows = LobbyRows & GovernanceRows & { lobby?: LobbyHeader }

/** Whether the event's lobby must be loaded before it is folded. */
export const needsLobby = ({ name, args }: Pick<Decoded, 'name' | 'args'>): boolean =>
  name !== 'LobbyOpened' && args.lobbyId !== undefined

/** The rows of one event, by Potkeeper's own fold. Marking a refund's participant is left to the caller. */
export function foldEvent(lobby: LobbyHeader | undefined, { name, args, blockNumber, transactionHash }: Decoded): Rows {
  const event: Record<string, unknown> = { name, ...args }
  if (args.step !== undefined) event.step = Number(args.step)
  if (args.feeBps !== undefined) event.feeBps = Number(args.feeBps)
  if (args.phase !== undefined) event.phase = lobbyPhases[Number(args.phase)]
  if (args.mode !== undefined) event.mode = settlementModes[Number(args.mode)]

  const entry = { position: args.seq + 1n, blockNumber, transactionHash, event: event as HubEvent }
  if (!isLobbyEntry(entry)) return foldGovernance(entry)
  const { header, rows } = foldLobby(lobby, entry)
  return Object.assign(rows, { lobby: header })
}
