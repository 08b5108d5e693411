import type { Client } from '@urql/core'
import { dataOf, watch } from './connect.js'
import { IndexedDocument, MatchDocument, TurnDocument, type UpdateCause } from './generated/graphql.js'

// A frontend's own code, which the generated types must both allow and guard.

type Watched<Item> = { seen(): Item[]; stop(): void }

/** The data of each move that the account may play now. */
export async function readMoves(client: Client, id: string, address: string): Promise<string[]> {
  const { lobby } = dataOf(await client.query(TurnDocument, { id, address }))
  return lobby?.viewer.isTurn ? (lobby.viewer.legalMoves ?? []).map(({ data }) => data) : []
}

export function watchSteps(client: Client, id: string): Watched<{ cause: UpdateCause; step: number | undefined }> {
  const { seen, stop } = watch(client, MatchDocument, { id })
  return { stop, seen: () => seen().map(({ lobby: { cause, lobby } }) => ({ cause, step: lobby?.step })) }
}

/** The ids of the lobbies that a transaction touched, once it is indexed. */
export function watchTransaction(client: Client, hash: string): Watched<string> {
  const { seen, stop } = watch(client, IndexedDocument, { hash })
  return { stop, seen: () => seen().flatMap(({ transaction }) => transaction.lobbies.nodes.map(({ id }) => id)) }
}

/** Never run. The type check fails if one of these mistakes passes it, as all would if the types were `any`. */
export async function mistakes(client: Client): Promise<unknown[]> {
  const { lobby } = dataOf(await client.query(TurnDocument, { id: '1', address: '0x' }))
  return [
    // @ts-expect-error There may be no such lobby.
    lobby.step,
    // @ts-expect-error The query does not ask for it.
    lobby?.pot,
    // @ts-expect-error A variable is missing.
    client.query(TurnDocument, { id: '1' }),
  ]
}
