import { createStore, useStore } from './createStore.js'

const now = createStore<number | null>(null)
let told: { chainTime: number; at: number } | undefined

function tick(): void {
  if (told) now.set(told.chainTime + Math.floor((performance.now() - told.at) / 1000))
}

setInterval(tick, 250)

/** Between two of these the time runs on by itself. The visitor's own clock is never read: it may be wrong. */
export function setChainTime(seconds: string): void {
  const chainTime = Number(seconds)
  // Both are rounded to seconds, and a countdown that stepped back for that would stutter.
  if (now.get() === chainTime + 1) return
  told = { chainTime, at: performance.now() }
  tick()
}

/** The chain's time in Unix seconds, each second. Null until the server has said. */
export const useChainTime = (): number | null => useStore(now)
