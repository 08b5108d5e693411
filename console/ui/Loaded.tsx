import type { ComponentChildren, JSX } from 'preact'
import type { Loading } from '../api/useAnswer.js'

type Props<Data> = { answer: Loading<Data>; children: (data: Data) => ComponentChildren }

/** Whatever of an answer there is: its data, its error, or that it is on its way. */
export function Loaded<Data>({ answer: { data, error, isLoading, retry }, children }: Props<Data>): JSX.Element {
  return (
    <div class="loaded" aria-busy={isLoading}>
      {error && (
        <div class="notice bad" role="alert">
          <span>
            {data ? 'This may be incomplete or out of date.' : 'This could not be loaded.'} <bdi>{error}</bdi>
          </span>
          <button type="button" onClick={retry}>
            Try again
          </button>
        </div>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <p class="empty" role="status">
          Loading…
        </p>
      )}
    </div>
  )
}
