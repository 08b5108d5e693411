import type { Hex } from 'viem'
import { addressOf } from '../../../chain/addresses.js'
import { simulate } from '../../../chain/transact.js'
import { printJson, printLines } from '../../printReport.js'
import type { AdminFlags } from './adminFlags.js'
import { explainRefusal } from './explainRefusal.js'
import type { Hub } from './findHub.js'
import { checkSigner, openSigner } from './openSigner.js'
import type { Plan, PlannedCall } from './plan.js'

async function rehearse(hub: Hub, { action, sender, to, data }: PlannedCall, { calldata }: AdminFlags): Promise<void> {
  if (!calldata) checkSigner(hub, sender)
  const from = sender?.address ?? (hub.key && !calldata ? addressOf(hub.key) : hub.governance.owner)
  const simulation = await simulate(hub.rpc, from, { to, data })
  if (!simulation.ok) throw explainRefusal(action, hub.chainId, simulation)
}

function printForMultisig({ chainId }: Hub, { calls, address }: Plan): void {
  if (address) console.log(`Deployed at ${address}.`)
  for (const { action, sender, to, data } of calls) {
    console.log(`To ${action}, send this on chain ${chainId}:`)
    printLines([
      ['  from', sender ? `${sender.address} (${sender.title})` : 'any account'],
      ['  to', to],
      ['  value', '0'],
      ['  data', data],
    ])
  }
}

/** Simulates every call of a plan, and then sends them or prints them. */
export async function carryOut(hub: Hub, plan: Plan, flags: AdminFlags): Promise<void> {
  for (const call of plan.calls) await rehearse(hub, call, flags)
  const hashes: Hex[] = []
  for (const { action, to, data } of flags.calldata ? [] : plan.calls) {
    hashes.push(await openSigner(hub).call(`the call to ${action}`, { to, data }))
  }

  const status = plan.calls.length === 0 ? 'UNCHANGED' : flags.calldata ? 'PRINTED' : 'SENT'
  const calls = plan.calls.map(({ action, sender, to, data }, index) => {
    return { action, from: sender?.address ?? null, to, data, transactionHash: hashes[index] ?? null }
  })
  // It is mined, so a failure here must not suggest trying again.
  const tournamentId = hashes[0] && (await plan.readTournamentId?.(hashes[0]).catch(() => undefined))
  const report = { chainId: hub.chainId, hub: hub.hub, status, address: plan.address ?? null, tournamentId, calls }
  const outcome = tournamentId ? `${plan.outcome}, with id ${tournamentId}` : plan.outcome
  if (flags.json) printJson(report)
  else if (status === 'PRINTED') printForMultisig(hub, plan)
  else console.log(`${status === 'SENT' ? 'Done' : 'Nothing to do'}: ${outcome}.`)
}
