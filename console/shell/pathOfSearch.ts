/** The page of a lobby's number, an address or a transaction's hash, as people paste them. */
export function pathOfSearch(text: string): string | undefined {
  const bare = text.toLowerCase().replace(/^[\s"'#]+|[\s"']+$/g, '')
  const hex = bare.startsWith('0x') ? bare : `0x${bare}`
  if (/^0x[0-9a-f]{40}$/.test(hex)) return `/players/${hex}`
  if (/^0x[0-9a-f]{64}$/.test(hex)) return `/transactions/${hex}`
  return /^\d{1,78}$/.test(bare) ? `/lobbies/${BigInt(bare)}` : undefined
}
