import { formatUnits } from 'viem'
import type { TokenRow } from '../../../db/tables.js'

export function showAmount(amount: bigint, { symbol, decimals }: Pick<TokenRow, 'symbol' | 'decimals'>): string {
  return `${formatUnits(amount, decimals ?? 0)} ${decimals === null ? 'units' : (symbol ?? 'tokens')}`
}
