import { type Address, decodeFunctionResult, encodeFunctionData, type Hex, numberToHex } from 'viem'
import { BATCHER_ADDRESS, batcherAbi } from '../../chain/batcher.js'
import type { Rpc } from '../../chain/createRpc.js'
import { isExecutionFailure } from '../../chain/rpcErrors.js'
import { pvpHubAbi } from '../../engine/index.js'
import type { DutyKind } from '../duty.js'
import { type CallDuty, packCalls, type ReadyCall } from '../send/packCalls.js'
import type { HubCall } from './prepareCall.js'

/**
 * How a call did in the batcher. `unfit`: it failed, or its game took note of the caller. `untried`: the rehearsal had
 * no gas left for it.
 */
export type Rehearsed = { verdict: 'fit'; gasUsed: number } | { verdict: 'unfit' | 'movedOn' | 'untried' }

export type Stage = { rpc: Rpc; hub: Address; from: Address; gasLimit: number; at: 'latest' | 'pending' }

/** A call that needs more goes alone. */
export const MAX_GAS_IN_BATCH = 2_000_000
/** Below what nodes allow an `eth_call` by default. */
const REHEARSAL_GAS = 25_000_000
const [SUCCEEDED, STARVED] = [0, 2]

const takesNoStep: readonly DutyKind[] = ['cancel', 'rearm']
/** The hub hands the game the caller of these, and keeps what the game makes of it. */
export const showsCaller: readonly DutyKind[] = ['start', 'skip', 'forfeit', 'advance', 'settle']

/** `undefined` if the batcher itself fails, or is not there. */
async function callBatcher({ rpc, from, at }: Stage, data: Hex, gas: number): Promise<Hex | undefined> {
  try {
    const result = await rpc.request<Hex>('eth_call', [{ from, to: BATCHER_ADDRESS, data, gas: numberToHex(gas) }, at])
    return result === '0x' ? undefined : result
  } catch (error) {
    if (isExecutionFailure(error)) return undefined
    throw error
  }
}

/** What is read after a move, in the same state: its lobby, and whom that has paid. */
function viewsAfter({ step, lobbyId, action }: CallDuty): Hex[] {
  if (step === undefined) return []
  const names = showsCaller.includes(action.kind) ? (['getLobby', 'getSettlement'] as const) : (['getLobby'] as const)
  return names.map((functionName) => encodeFunctionData({ abi: pvpHubAbi, functionName, args: [BigInt(lobbyId)] }))
}

type Result = { status: number; gasUsed: bigint; output: Hex }

function judge({ step, action }: CallDuty, results: readonly Result[]): Rehearsed {
  const [call, ...views] = results
  if (results.some(({ status }) => status === STARVED)) return { verdict: 'untried' }
  if (!call || results.some(({ status }) => status !== SUCCEEDED)) return { verdict: 'unfit' }
  if (step !== undefined && views[0]) {
    const lobby = decodeFunctionResult({ abi: pvpHubAbi, functionName: 'getLobby', data: views[0].output })
    if (lobby.step !== step + (takesNoStep.includes(action.kind) ? 0 : 1)) return { verdict: 'movedOn' }
  }
  // A reward to the batcher could be taken by anyone.
  const namesCaller = views.some(({ output }) => output.toLowerCase().includes(BATCHER_ADDRESS.slice(2)))
  return namesCaller ? { verdict: 'unfit' } : { verdict: 'fit', gasUsed: Number(call.gasUsed) }
}

/** Simulates many calls to our own hub, one after another, in one request. */
export async function rehearse(stage: Stage, calls: readonly (HubCall & { duty: CallDuty })[]): Promise<Rehearsed[]> {
  const total = Math.min(stage.gasLimit, REHEARSAL_GAS)
  const gas = Math.min(MAX_GAS_IN_BATCH, Math.floor(total / 4))
  const groups = calls.map(({ to, data, duty }) => [
    { target: to, gas, data },
    ...viewsAfter(duty).map((data) => ({ target: stage.hub, gas, data })),
  ])
  const rehearsal = { abi: batcherAbi, functionName: 'rehearse', args: [groups.flat()] } as const
  const data = await callBatcher(stage, encodeFunctionData(rehearsal), total)
  const results = data ? [...decodeFunctionResult({ ...rehearsal, data })] : []
  return calls.map(({ duty }, index) => judge(duty, results.splice(0, groups[index]?.length)))
}

/** Runs a batch exactly as it would be sent, and says which of its calls fail. */
export async function findFailures(stage: Stage, calls: readonly ReadyCall[]): Promise<boolean[]> {
  const { data, gasLimit } = packCalls(calls, stage.from)
  const failures = BigInt((await callBatcher(stage, data, gasLimit)) ?? -1)
  return calls.map((_, index) => ((failures >> BigInt(index)) & 1n) === 1n)
}
