import {
  type AnyVariables,
  Client,
  cacheExchange,
  fetchExchange,
  type OperationResult,
  subscriptionExchange,
  type TypedDocumentNode,
} from '@urql/core'
import { createClient as createSseClient } from 'graphql-sse'
import { createClient as createWsClient } from 'graphql-ws'
import WebSocket from 'ws'

export type Transport = 'graphql-sse' | 'graphql-ws'

export type Connection = { client: Client; close(): void }

/** urql as it comes, with its subscriptions over one transport. A retry would hide a dropped connection. */
export function connect(url: string, transport: Transport): Connection {
  const live =
    transport === 'graphql-sse'
      ? createSseClient({ url, retryAttempts: 0 })
      : createWsClient({ url: url.replace('http', 'ws'), webSocketImpl: WebSocket, retryAttempts: 0 })
  const subscriptions = subscriptionExchange({
    forwardSubscription: (request) => ({
      subscribe: (sink) => ({ unsubscribe: live.subscribe({ ...request, query: request.query ?? '' }, sink) }),
    }),
  })
  const exchanges = [cacheExchange, fetchExchange, subscriptions]
  return { client: new Client({ url, exchanges, requestPolicy: 'network-only' }), close: () => void live.dispose() }
}

export function dataOf<Data>({ data, error }: Pick<OperationResult<Data>, 'data' | 'error'>): Data {
  if (error) throw error
  if (!data) throw new Error('The result has neither data nor an error.')
  return data
}

/** Subscribes, and keeps what comes. `seen` throws if any of it was an error. */
export function watch<Data, Variables extends AnyVariables>(
  client: Client,
  document: TypedDocumentNode<Data, Variables>,
  variables: Variables,
): { seen(): Data[]; stop(): void } {
  const results: OperationResult<Data, Variables>[] = []
  const { unsubscribe } = client.subscription(document, variables).subscribe((result) => results.push(result))
  // When a subscription ends, urql repeats its last result, without `hasNext`.
  const seen = (): Data[] => results.filter(({ hasNext, error }) => hasNext || error).map((result) => dataOf(result))
  return { seen, stop: unsubscribe }
}
