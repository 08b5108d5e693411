import { type Operation, type Page, post } from './ask.js'
import type { Api } from './withApi.js'

/** A request, with the answer that it must get under load too. */
export type Exchange = { operation: Operation; answer: string }

const MAX_VARIANTS = 1000
const PAGE = 20

const lobby = 'id phase step pot held opener openedAt participantCount'
const contribution = 'contributionId participant amount cumulativePot contributedAt transactionHash'
const pageInfo = 'pageInfo { hasNextPage endCursor }'

/** Ponder's fields are aliased to Potkeeper's names, so that the answers can be compared. */
const queries: Record<string, { lobby: string; list: string }> = {
  potkeeper: {
    lobby: `query ($id: BigInt!) {
      lobby(id: $id) { ${lobby} contributions(first: 100) { nodes { ${contribution} } } }
    }`,
    list: `query ($after: String) {
      lobbies(orderBy: ID_DESC, first: ${PAGE}, after: $after) { nodes { ${lobby} } ${pageInfo} }
    }`,
  },
  ponder: {
    lobby: `query ($id: BigInt!) {
      lobby: lobbies(id: $id) { ${lobby} contributions(limit: 100) { nodes: items { ${contribution} } } }
    }`,
    list: `query ($after: String) {
      lobbies: lobbiess(orderBy: "id", orderDirection: "desc", limit: ${PAGE}, after: $after) {
        nodes: items { ${lobby} } ${pageInfo}
      }
    }`,
  },
}

async function exchange(
  { name, url }: Api,
  kind: 'lobby' | 'list',
  variables: Operation['variables'],
): Promise<Exchange> {
  const operation = { query: queries[name]?.[kind].replace(/\s+/g, ' ') ?? '', variables }
  return { operation, answer: await post(url, operation) }
}

/** Each asks once for all of its variants: ids from the whole range, or every page. */
export const workloads = {
  async lobby(api: Api, lobbies: number): Promise<Exchange[]> {
    const exchanges: Exchange[] = []
    for (let index = 0; index < Math.min(lobbies, MAX_VARIANTS); index++) {
      const next = await exchange(api, 'lobby', { id: String(1 + ((index * 7919) % lobbies)) })
      if (!next.answer.includes('"contributionId"')) throw new Error(`${api.name} has no contribution: ${next.answer}`)
      exchanges.push(next)
    }
    return exchanges
  },

  async list(api: Api, lobbies: number): Promise<Exchange[]> {
    const exchanges: Exchange[] = []
    for (let page: Page['pageInfo'] | undefined; page?.hasNextPage !== false; ) {
      const next = await exchange(api, 'list', { after: page?.endCursor })
      page = JSON.parse(next.answer).data.lobbies.pageInfo
      exchanges.push(next)
    }
    if (exchanges.length * PAGE !== lobbies) throw new Error(`${api.name} has ${exchanges.length} pages of lobbies.`)
    return exchanges
  },
}
