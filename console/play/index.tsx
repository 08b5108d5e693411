import type { JSX } from 'preact'

/** Above the list of lobbies. */
export function TakeASeat(): JSX.Element | null {
  return null
}

/** Under a match's board, while the page shows the present. */
export function PlayPanel(_: { lobbyId: string }): JSX.Element | null {
  return null
}
