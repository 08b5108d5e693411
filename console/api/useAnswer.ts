import { useEffect, useState } from 'preact/hooks'
import type { Answer, Operation } from './operation.js'
import { request } from './request.js'
import { connection, subscribe } from './socket.js'

/** While new variables load, `data` is still that of the old ones, so that nothing jumps and focus stays. */
export type Loading<Data> = Answer<Data> & { isLoading: boolean; retry(): void }

type Source<Data> = (onAnswer: (answer: Answer<Data>) => void) => () => void

/** How often to ask for what no subscription follows. */
export const POLL_MS = 5_000

function useSource<Data>(key: string | null, source: Source<Data>): Loading<Data> {
  const [state, setState] = useState<Answer<Data> & { key?: string }>({ data: undefined, error: undefined })
  const [tries, setTries] = useState(0)
  useEffect(() => {
    if (key === null) return undefined
    return source(({ data, error }) =>
      setState((last) => ({ key, error, data: data ?? (last.key === key ? last.data : undefined) })),
    )
  }, [key, tries])
  const retry = (): void => setTries(tries + 1)
  if (key === null) return { data: undefined, error: undefined, isLoading: false, retry }
  const isLoading = state.key !== key
  return { data: state.data, error: isLoading ? undefined : state.error, isLoading, retry }
}

/**
 * A query's answer. It is asked for again `everyMs` after each while the page is in view, and whenever `version`
 * changes. Null variables ask nothing.
 */
export function useQuery<Data, Variables>(
  query: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  everyMs?: number,
  version?: unknown,
): Loading<Data> {
  return useSource(variables && query + JSON.stringify([variables, version]), (onAnswer) => {
    let timer: number | undefined
    let asked = 0
    let hasFailed = false
    async function ask(): Promise<void> {
      clearTimeout(timer)
      const turn = ++asked
      const answer = await request(query, variables as Variables)
      if (turn !== asked) return
      hasFailed = !answer.data
      onAnswer(answer)
      if (everyMs) timer = setTimeout(refresh, everyMs)
    }
    function refresh(): void {
      if (!document.hidden && (everyMs || hasFailed)) void ask()
    }
    void ask()
    document.addEventListener('visibilitychange', refresh)
    const unwatch = connection.watch(() => hasFailed && refresh())
    return () => {
      asked++
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', refresh)
      unwatch()
    }
  })
}

/** A subscription's latest answer or, with `merge`, what its answers add up to. Null variables follow nothing. */
export function useLive<Data, Variables>(
  query: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  merge?: (last: Data, next: Data) => Data,
): Loading<Data> {
  return useSource(variables && query + JSON.stringify(variables), (onAnswer) => {
    const sayIfDown = (): void => {
      if (connection.get() === 'disconnected') onAnswer({ data: undefined, error: 'Live updates are disconnected.' })
    }
    const unwatch = connection.watch(sayIfDown)
    sayIfDown()
    let last: Data | undefined
    const stop = subscribe(query, variables as Variables, ({ data, error }) => {
      // From here on there is something to show, and the page's banner speaks for the socket.
      unwatch()
      if (data) last = last && merge ? merge(last, data) : data
      onAnswer({ data: last, error })
    })
    return () => {
      unwatch()
      stop()
    }
  })
}
