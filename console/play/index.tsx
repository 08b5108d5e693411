import './play.css'
import type { JSX } from 'preact'
import { useEffect } from 'preact/hooks'
import { createStore, useStore } from '../api/createStore.js'
import { connection } from '../api/socket.js'
import { house } from '../ui/Account.js'
import { findDevChain } from './devRoutes.js'
import type { Panels } from './loadPanels.js'

const panels = createStore<Panels | null>(null)
let isLooking = false

/** The wallet and the engines are most of the console's code, and only a dev chain loads them. */
async function look(): Promise<void> {
  if (isLooking) return
  isLooking = true
  const dev = await findDevChain()
  house.set(dev?.house ?? null)
  // A restarted server may have other files, which only a reload brings.
  const code = dev && (await import('./loadPanels.js').catch(() => undefined))
  if (dev && code) panels.set(code.loadPanels(dev))
  isLooking = false
}

// A restarted `dev` may have other games.
connection.watch(() => connection.get() === 'connected' && void look())

function usePanels(): Panels | null {
  useEffect(() => void (panels.get() ?? look()), [])
  return useStore(panels)
}

/** Above the list of lobbies. */
export function TakeASeat(): JSX.Element | null {
  return usePanels()?.seating() ?? null
}

/** Under a match's board, while the page shows the present. */
export function PlayPanel({ lobbyId }: { lobbyId: string }): JSX.Element | null {
  return usePanels()?.seat(lobbyId) ?? null
}
