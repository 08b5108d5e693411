import type { Address } from 'viem'
import { addressOf } from '../../../chain/addresses.js'
import { viewAt } from '../../../chain/callView.js'
import { readHub } from '../../../chain/hubViews.js'
import { readTokenBalance } from '../../../chain/readTokenBalance.js'
import { SetupError } from '../../../engine/setupError.js'
import { askToken } from '../../../indexer/observe/askContracts.js'
import type { AdminFlags } from './adminFlags.js'
import type { Hub } from './findHub.js'
import { hubCall, type Plan, refuseHubItself } from './plan.js'
import { showAmount } from './showAmount.js'
import { showRate } from './showRate.js'

/** The three values of one setter: those that were given, over the present ones. */
function merge<Name extends string, Value>(
  names: readonly [Name, Name, Name],
  present: Record<Name, Value>,
  given: Partial<Record<Name, Value>>,
): { values: [Value, Value, Value]; isSo: boolean } {
  if (names.every((name) => given[name] === undefined)) {
    throw new SetupError(`Give at least one of ${names.map((name) => `--${name}`).join(', ')}.`)
  }
  const values = names.map((name) => given[name] ?? present[name]) as [Value, Value, Value]
  return { values, isSo: names.every((name, index) => values[index] === present[name]) }
}

export async function setFee(hub: Hub, { rate }: { rate: number }): Promise<Plan> {
  const call = hubCall(hub, `set the fee to ${showRate(rate)}`, 'setFeeRate', [rate])
  return { outcome: `the fee of new lobbies is ${showRate(rate)}`, calls: rate === hub.governance.feeBps ? [] : [call] }
}

export async function setShares(
  hub: Hub,
  given: { developer?: number; reserve?: number; operator?: number },
): Promise<Plan> {
  const { values, isSo } = merge(['developer', 'reserve', 'operator'], hub.governance.shares, given)
  const [developer, reserve, operator] = values.map(showRate)
  const shares = `developer ${developer}, reserve ${reserve}, operator ${operator}`
  const call = hubCall(hub, `set the shares to ${shares}`, 'setFeeSplit', values)
  return { outcome: `the shares are ${shares}, and the team has the rest`, calls: isSo ? [] : [call] }
}

export async function setRecipients(
  hub: Hub,
  given: { reserve?: Address; operator?: Address; team?: Address },
): Promise<Plan> {
  const { values, isSo } = merge(['reserve', 'operator', 'team'], hub.governance.recipients, given)
  refuseHubItself(hub, given.reserve, given.operator, given.team)
  const recipients = `reserve ${values[0]}, default operator ${values[1]}, team ${values[2]}`
  const call = hubCall(hub, `set the recipients to ${recipients}`, 'setFeeRecipients', values)
  return { outcome: `the recipients are ${recipients}`, calls: isSo ? [] : [call] }
}

export async function withdrawFees(
  hub: Hub,
  input: AdminFlags & { token: Address; party?: Address; to?: Address },
): Promise<Plan> {
  const { rpc, key, governance } = hub
  const { token, party = key && !input.calldata ? addressOf(key) : governance.owner, to = party } = input
  refuseHubItself(hub, to)
  const amount = await readHub(rpc, { ...hub, at: 'latest' }, 'accruedFees', token, party)
  if (amount === 0n) {
    if ((await readTokenBalance(rpc, { token, holder: hub.hub, at: 'latest' })) === undefined) {
      throw new SetupError(`${token} is no ERC-20 token on chain ${hub.chainId}.`)
    }
    return { outcome: `${party} has no fees in ${token}`, calls: [] }
  }

  const fees = `the fees of ${party}, ${showAmount(amount, await askToken(viewAt(rpc, 'latest'), token))},`
  const action = `send ${fees} to ${to}`
  const sender = { address: party, title: 'the party whose fees go elsewhere' }
  const call =
    to === party
      ? { ...hubCall(hub, action, 'withdrawFees', [token, party]), sender: undefined }
      : { ...hubCall(hub, action, 'withdrawFeesTo', [token, to]), sender }
  return { outcome: `${fees} went to ${to}`, calls: [call] }
}
