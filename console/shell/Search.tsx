import type { JSX } from 'preact'
import { navigate } from '../router.js'
import { pathOfSearch } from './pathOfSearch.js'

function search(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
  event.preventDefault()
  const input = event.currentTarget.querySelector('input')
  const path = pathOfSearch(input?.value ?? '')
  if (path) {
    event.currentTarget.reset()
    navigate(path)
  } else {
    input?.setCustomValidity('Type a lobby’s number, an address of 40 hex digits, or a transaction’s hash of 64.')
    input?.reportValidity()
  }
}

export function Search(): JSX.Element {
  return (
    <search>
      <form onSubmit={search}>
        <input
          type="search"
          aria-label="Go to a lobby, an address or a transaction"
          placeholder="Lobby, address or hash"
          autocomplete="off"
          spellcheck={false}
          onInput={(event) => event.currentTarget.setCustomValidity('')}
        />
      </form>
    </search>
  )
}
