import { type Balance, isShort } from '../../replay/audit/checkBalances.js'
import { type Figure, MAX_TOKENS, type Sample, unixSeconds, type Value } from './figure.js'

type Read = (balance: Balance) => Value

/** If some tokens must be left out, they are not those that are short. */
function samplesOf(balances: readonly Balance[]): (read: Read) => Sample[] {
  const shown = balances.toSorted((one, other) => Number(isShort(other)) - Number(isShort(one))).slice(0, MAX_TOKENS)
  return (read) => shown.map((balance) => [{ token: balance.token }, read(balance)])
}

/** The result of a check of the balances of the hub and the tournaments contract. */
export function balanceFigures(balances: readonly Balance[], checkedAt: Date): Figure[] {
  const ofTokens = samplesOf(balances.filter(({ contract }) => !contract))
  const ofPools = samplesOf(balances.filter(({ contract }) => contract))
  return [
    [
      'hub_balance_surplus',
      "The hub's balance less what it owes, in the token's smallest unit.",
      ofTokens(({ surplus }) => surplus ?? Number.NaN),
    ],
    [
      'hub_solvent',
      '1 if the hub holds at least what it owes in this token, and else 0.',
      ofTokens((balance) => !isShort(balance)),
    ],
    [
      'hub_balance_checked_seconds',
      "When this token's balance was last checked, in Unix seconds.",
      ofTokens(() => unixSeconds(checkedAt)),
    ],
    [
      'tournaments_solvent',
      '1 if the tournaments contract holds at least what it owes in this token, and else 0.',
      ofPools((balance) => !isShort(balance)),
    ],
  ]
}
