import type { JSX } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'

const KEY = 'potkeeper.theme'
const next = { auto: 'light', light: 'dark', dark: 'auto' } as const
type Theme = keyof typeof next

/** A browser that blocks storage throws at the very mention of it. The choice then lasts as long as the page. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage)
  } catch {
    return undefined
  }
}

export function ThemeButton(): JSX.Element {
  const [theme, setTheme] = useState<Theme>(() => {
    const kept = withStorage((storage) => storage.getItem(KEY))
    return kept === 'light' || kept === 'dark' ? kept : 'auto'
  })
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme
  }, [theme])
  function change(): void {
    withStorage((storage) => storage.setItem(KEY, next[theme]))
    setTheme(next[theme])
  }
  return (
    <button type="button" onClick={change}>
      Theme: {theme}
    </button>
  )
}
