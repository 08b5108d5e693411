/** A first query to try: the latest results, and whether the replay agrees with them. */
export const sampleQuery =
  '{ lobbies(where: { phase: RESOLVED }, orderBy: ID_DESC, first: 3) { nodes { id pot settlement { winner fee } replay { status } } } }'
