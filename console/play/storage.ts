import type { Hex } from 'viem'
import { generatePrivateKey } from 'viem/accounts'

const [KEY, AWAY] = ['potkeeper.throwawayKey', 'potkeeper.walkedAway']
const AWAY_KEPT = 20

// A browser may refuse its storage to a page. What is stored then lasts only until a reload.

function read(name: string): string {
  try {
    return localStorage.getItem(name) ?? ''
  } catch {
    return ''
  }
}

function write(name: string, value: string): void {
  try {
    localStorage.setItem(name, value)
  } catch {
    // See above.
  }
}

/** The key of this browser's throwaway wallet, which is made if there is none. */
export function loadKey(): Hex {
  const stored = read(KEY)
  if (/^0x[0-9a-f]{64}$/.test(stored)) return stored as Hex
  const key = generatePrivateKey()
  write(KEY, key)
  return key
}

export const hasWalkedAway = (match: string): boolean => read(AWAY).split(' ').includes(match)

export function noteWalkedAway(match: string, isAway: boolean): void {
  const others = read(AWAY)
    .split(' ')
    .filter((one) => one && one !== match)
  write(AWAY, (isAway ? [...others, match] : others).slice(-AWAY_KEPT).join(' '))
}
