import { expect } from 'vitest'
import { read } from './serveApi.js'

/** Every id that a list gives, a page at a time. */
export async function walk(where, orderBy, first) {
  const query = `query ($where: LobbyFilter, $orderBy: LobbyOrder, $first: Int, $after: String) {
    lobbies(where: $where, orderBy: $orderBy, first: $first, after: $after) {
      totalCount nodes { id } pageInfo { hasNextPage endCursor } } }`
  const ids: number[] = []
  for (let after = null; ; ) {
    const { nodes, pageInfo, totalCount } = (await read(query, { where, orderBy, first, after })).lobbies
    ids.push(...nodes.map(({ id }) => Number(id)))
    if (!pageInfo.hasNextPage) return { ids, totalCount }
    expect(nodes).toHaveLength(first)
    after = pageInfo.endCursor
  }
}
