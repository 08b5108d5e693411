import { useLayoutEffect, useState } from 'preact/hooks'

export type Store<Value> = { get(): Value; set(value: Value): void; watch(listener: () => void): () => void }

/** A value that the whole page shares. */
export function createStore<Value>(initial: Value): Store<Value> {
  let current = initial
  const listeners = new Set<() => void>()
  return {
    get: () => current,
    set(value) {
      if (value === current) return
      current = value
      for (const listener of [...listeners]) listener()
    },
    watch(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, setSeen] = useState(store.get)
  useLayoutEffect(() => {
    const see = (): void => setSeen(store.get)
    see()
    return store.watch(see)
  }, [store])
  return store.get()
}
