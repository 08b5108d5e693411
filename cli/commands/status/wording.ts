export type Line = readonly [label: string, value: string]

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`

const units = [
  ['year', 365 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const

/** Rounded down, in the largest unit that it has two of: `90 minutes`, `3 days`. */
export function duration(seconds: number): string {
  const [unit, size] = units.find(([, size]) => seconds >= 2 * size) ?? ['second', 1]
  return counted(Math.floor(Math.max(seconds, 0) / size), unit)
}

export const between = (from: Date, to: Date): string => duration((to.getTime() - from.getTime()) / 1000)
