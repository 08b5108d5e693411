const units = [
  ['d', 86_400],
  ['h', 3_600],
  ['m', 60],
  ['s', 1],
] as const

/** The largest unit, and the next if it is not zero: `2h 5m`. */
export function formatDuration(seconds: number): string {
  const index = units.findIndex(([, size]) => seconds >= size)
  const [large, small] = [units[index], units[index + 1]]
  if (!large) return '0s'
  const rest = small ? Math.floor((seconds % large[1]) / small[1]) : 0
  return `${Math.floor(seconds / large[1])}${large[0]}${rest > 0 ? ` ${rest}${small?.[0]}` : ''}`
}

/** `2026-03-01 14:05:09`, in UTC. A game may name a time that no calendar has, which stays a number. */
export function formatTime(seconds: string | number): string {
  const date = new Date(Number(seconds) * 1000)
  return date.getUTCFullYear() <= 9999 ? date.toISOString().slice(0, 19).replace('T', ' ') : String(seconds)
}

export const formatDay = (seconds: string | number): string => formatTime(seconds).slice(0, 10)
