import { type Address, decodeFunctionResult, encodeFunctionData, type Hex } from 'viem'
import {
  pvpHubAbi as abi,
  accept,
  type HubAdapter,
  type HubCall,
  lobbyPhases,
  reject,
  type Verdict,
} from '../engine/index.js'
import { describeError } from '../engine/printable.js'
import type { View } from './callView.js'

/** How a hub is called and read: an adapter's part, or `ownHub`. */
export type HubAccess = Pick<HubAdapter, 'calls' | 'readLobby' | 'readClaim'>

export const callOn =
  (view: View, hub: Address): HubCall =>
  async (data) => {
    const result = await view(hub, data)
    if (result === undefined) throw new Error(`The hub ${hub} refuses the call ${data.slice(0, 10)}`)
    return result
  }

/** Reads the hub, and gives a revert or an adapter's own error as a rejection. It throws only at a provider's fault. */
export async function tryReading<T>(
  view: View,
  hub: Address,
  read: (call: HubCall) => Promise<T>,
): Promise<Verdict<T>> {
  const faults: unknown[] = []
  const watched: View = (...call) =>
    view(...call).catch((fault) => {
      faults.push(fault)
      throw fault
    })
  let verdict: Verdict<T>
  try {
    verdict = accept(await read(callOn(watched, hub)))
  } catch (error) {
    verdict = reject(describeError(error))
  }
  if (faults.length > 0) throw faults[0]
  return verdict
}

export const ownHub: HubAccess = {
  calls: {
    enter: (lobbyId, stake) => encodeFunctionData({ abi, functionName: 'enterLobby', args: [lobbyId, stake, '0x'] }),
    enterWith: (...args) => encodeFunctionData({ abi, functionName: 'enterLobby', args }),
    start: (lobbyId) => encodeFunctionData({ abi, functionName: 'startLobby', args: [lobbyId, '0x'] }),
    act: (lobbyId, data) => encodeFunctionData({ abi, functionName: 'submitLobbyAction', args: [lobbyId, data] }),
    cancel: (lobbyId) => encodeFunctionData({ abi, functionName: 'cancelLobby', args: [lobbyId, '0x'] }),
    claim: (lobbyId, id) => encodeFunctionData({ abi, functionName: 'claimWinnings', args: [lobbyId, id, '0x'] }),
    payout: (lobbyId) => encodeFunctionData({ abi, functionName: 'claimPayout', args: [lobbyId] }),
    refund: (lobbyId, player) => encodeFunctionData({ abi, functionName: 'claimRefund', args: [lobbyId, player] }),
  },
  async readLobby(call, lobbyId) {
    const view = { abi, functionName: 'getLobby', args: [lobbyId] } as const
    const { phase, step, pot, gameState } = decodeFunctionResult({
      ...view,
      data: await call(encodeFunctionData(view)),
    })
    return { phase: lobbyPhases[phase] ?? 'NONE', step, pot, gameState }
  },
  async readClaim(call, lobbyId, claimId: Hex) {
    const view = { abi, functionName: 'getClaim', args: [lobbyId, claimId, '0x'] } as const
    const quote = decodeFunctionResult({ ...view, data: await call(encodeFunctionData(view)) })
    return quote.valid ? quote : undefined
  },
}
