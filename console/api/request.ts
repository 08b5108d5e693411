import { type Answer, endpoint, type Operation, toAnswer } from './operation.js'

const TIMEOUT_MS = 20_000

/** Runs a query. It never rejects: whatever went wrong is the answer's `error`. */
export async function request<Data, Variables>(
  query: Operation<Data, Variables>,
  variables: Variables,
): Promise<Answer<Data>> {
  const response = await fetch(endpoint(), {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json' },
    body: JSON.stringify({ query, variables }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined)
  if (!response) return { data: undefined, error: 'The server cannot be reached.' }
  const answer = await response
    .json()
    .then((result) => toAnswer<Data>(result))
    .catch(() => undefined)
  if (answer?.data || answer?.error) return answer
  return { data: undefined, error: `The server answered with status ${response.status}, and no result.` }
}
