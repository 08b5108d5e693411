import type { JSX } from 'preact'
import { formatAmount } from '../format/formatAmount.js'
import { shortHex } from '../format/words.js'

export type Unit = { address?: string; symbol: string | null; decimals: number | null }

/** The chain's own coin, whose name the API does not know. */
export const gasMoney: Unit = { symbol: 'native', decimals: 18 }

export const symbolOf = ({ symbol, address = '' }: Unit): string => symbol?.trim() || shortHex(address)

type Props = { value: string | bigint; token: Unit; isSigned?: boolean; isBare?: boolean }

/** An exact amount. `isBare` leaves the symbol to a heading. */
export function Amount({ value, token, isSigned, isBare }: Props): JSX.Element {
  const sign = isSigned && BigInt(value) !== 0n ? (BigInt(value) > 0n ? 'gain' : 'loss') : ''
  // Every digit shows, and the eye is spared the smallest.
  const [, head, tail] = /^([^.]*(?:\.\d{0,6})?)(.*)$/.exec(formatAmount(value, token.decimals)) ?? []
  return (
    <span class={`amount ${sign}`} title={`${value} of the smallest unit`}>
      {sign === 'gain' && '+'}
      {head}
      {tail && <small>{tail}</small>}
      {token.decimals === null && <span class="muted"> units</span>}
      {!isBare && (
        <>
          {' '}
          <bdi class="symbol" title={`${symbolOf(token)} ${token.address ?? ''}`}>
            {symbolOf(token)}
          </bdi>
        </>
      )}
    </span>
  )
}
