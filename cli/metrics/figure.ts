export type Value = bigint | boolean | number

export type Sample = [labels: Record<string, string>, value: Value | null | undefined]

/** A gauge, as it was read for one scrape. `name` lacks the `potkeeper_`. A value that is not known is left out. */
export type Figure = [name: string, help: string, value: Value | null | undefined | Sample[]]

/** No metric has series for more tokens. */
export const MAX_TOKENS = 100

export const unixSeconds = (time: Date): number => time.getTime() / 1000
