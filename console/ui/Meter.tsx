import type { JSX } from 'preact'
import { percentOf } from '../format/formatAmount.js'

type Size = string | bigint | number

/** A bar of parts, each with a class for its colour. It only illustrates figures that stand beside it. */
export function Meter({ parts, of }: { parts: readonly (readonly [Size, string])[]; of: Size }): JSX.Element {
  return (
    <div class="meter" aria-hidden="true">
      {parts.map(
        ([size, colour], index) =>
          BigInt(size) > 0n && (
            <span key={index} class={colour} style={{ width: `${Math.min(100, percentOf(size, of))}%` }} />
          ),
      )}
    </div>
  )
}
