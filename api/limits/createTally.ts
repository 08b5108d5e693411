/** Counts one thing of a client's until the function that it gives is called, or says whose limit is reached. */
export type Tally = (client: string) => (() => void) | 'client' | 'server'

export function createTally(limits: { perClient: number; total: number }): Tally {
  const counts = new Map<string, number>()
  let total = 0

  function change(client: string, by: number): void {
    total += by
    const count = (counts.get(client) ?? 0) + by
    if (count === 0) counts.delete(client)
    else counts.set(client, count)
  }

  return (client) => {
    if ((counts.get(client) ?? 0) >= limits.perClient) return 'client'
    if (total >= limits.total) return 'server'
    change(client, 1)
    let isCounted = true
    return () => {
      if (isCounted) change(client, -1)
      isCounted = false
    }
  }
}
