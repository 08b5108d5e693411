import { createContext, type JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { createStore, useStore } from '../api/createStore.js'
import { shortHex } from '../format/words.js'
import { href } from '../router.js'

/** The nicknames that a page has been given, by address. */
export const Nicknames = createContext<ReadonlyMap<string, string>>(new Map())

/** What an account is to the page's lobby, such as `Dealer`, by address. */
export const Roles = createContext<ReadonlyMap<string, string>>(new Map())

/** The House's address. Only a dev chain tells it. */
export const house = createStore<string | null>(null)

/** A link to a player's page. Its address always shows, as two accounts may share a name. */
export function Account({ address, nickname }: { address: string; nickname?: string }): JSX.Element {
  const key = address.toLowerCase()
  const [known, role] = [useContext(Nicknames).get(key), useContext(Roles).get(key)]
  const name = useStore(house) === key ? 'The House' : (role ?? nickname ?? known)
  return (
    <a class="account" href={href(`/players/${key}`)} title={address}>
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
