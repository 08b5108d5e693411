import { createStore, useStore } from './api/createStore.js'

/** Places live in the URL's fragment, so the server has one page, and a proxy may put it under any prefix. */
export type Place = { path: string; params: URLSearchParams }

export type Params = Record<string, string | number | null | undefined>

function readPlace(): Place {
  const [, path = '', search] = /^#?([^?]*)\??(.*)$/.exec(location.hash) ?? []
  return { path: `/${path.split('/').filter(Boolean).join('/')}`, params: new URLSearchParams(search) }
}

const place = createStore(readPlace())
addEventListener('hashchange', () => place.set(readPlace()))

export const usePlace = (): Place => useStore(place)

/** @example href('/lobbies/7', { step: 3 }) // '#/lobbies/7?step=3' */
export function href(path: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) => (`${value ?? ''}` ? [[name, `${value}`]] : []))
  return `#${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`
}

export function navigate(path: string, params?: Params): void {
  location.hash = href(path, params)
}

/** Changes some of this page's parameters, and leaves no entry in the browser's history. */
export function setParams(changes: Params): void {
  const { path, params } = place.get()
  const next = href(path, { ...Object.fromEntries(params), ...changes })
  place.set({ path, params: new URLSearchParams(next.split('?')[1]) })
  try {
    history.replaceState(null, '', next)
  } catch {
    // Safari refuses more than 100 of these in a few seconds, which a held arrow key makes. The page is right without.
  }
}

/** The key of `choices` that a parameter names, in any letter case. */
export function choiceOf<Choice extends string>(
  text: string | null,
  choices: Record<Choice, unknown>,
): Choice | undefined {
  return (Object.keys(choices) as Choice[]).find((choice) => choice.toLowerCase() === text?.trim().toLowerCase())
}
