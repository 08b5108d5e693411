const INTERACTIONS = ['pointerdown', 'keydown', 'wheel']

/** Keeps an element on the screen while the page grows above it, until the visitor does anything, or it is released. */
export function holdInView(element: HTMLElement): () => void {
  const observer = new ResizeObserver(() => element.scrollIntoView({ block: 'nearest' }))
  function release(): void {
    observer.disconnect()
    for (const name of INTERACTIONS) removeEventListener(name, release)
  }
  observer.observe(element.closest('main') ?? document.body)
  for (const name of INTERACTIONS) addEventListener(name, release, { passive: true })
  return release
}
