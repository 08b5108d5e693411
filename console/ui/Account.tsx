import { createContext, type JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { shortHex } from '../format/words.js'
import { href } from '../router.js'

/** The nicknames that a page has been given, by address. */
export const Nicknames = createContext<ReadonlyMap<string, string>>(new Map())

/** A link to a player's page. Its address always shows, as two accounts may share a nickname. */
export function Account({ address, nickname }: { address: string; nickname?: string }): JSX.Element {
  const known = useContext(Nicknames).get(address.toLowerCase())
  const name = nickname ?? known
  return (
    <a class="account" href={href(`/players/${address.toLowerCase()}`)} title={address}>
      {name && <span>{name} </span>}
      <code class={name && 'muted'}>{shortHex(address)}</code>
    </a>
  )
}

/** A hash or some bytes, cut short. One click selects all of it, to copy. */
export function Hex({ value }: { value: string }): JSX.Element {
  return (
    <code class="hex" title={value}>
      {value}
    </code>
  )
}
