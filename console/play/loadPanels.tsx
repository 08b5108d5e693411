import type { JSX } from 'preact'
import { createWallet } from './createWallet.js'
import type { DevChain } from './devRoutes.js'
import { SeatCard } from './SeatCard.js'
import { SeatingCard } from './SeatingCard.js'
import { loadKey } from './storage.js'

export type Panels = { seating(): JSX.Element; seat(lobbyId: string): JSX.Element }

// Read once, so that a browser which stores nothing keeps its wallet for as long as the page.
const key = loadKey()

export function loadPanels(dev: DevChain): Panels {
  const wallet = createWallet(dev, key)
  return {
    seating: () => <SeatingCard wallet={wallet} />,
    seat: (lobbyId) => <SeatCard key={lobbyId} wallet={wallet} lobbyId={lobbyId} />,
  }
}
