import type { JSX } from 'preact'
import { Notice } from './Badge.js'

/** What a player must know of a PushFlip with that key, before staking. */
export function DevelopmentKey(): JSX.Element {
  return (
    <Notice tone="warn">
      <span>
        <strong>This game uses the development key.</strong> Whoever made that key could forge a proof, and stack the
        deck. Do not play it for anything of value.
      </span>
    </Notice>
  )
}
