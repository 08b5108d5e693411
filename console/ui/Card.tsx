import type { ComponentChildren, JSX } from 'preact'
import { useEffect } from 'preact/hooks'

type Props = { title: string; aside?: ComponentChildren; children?: ComponentChildren }

/** A page's heading, which also names the browser's tab. */
export function Heading({ title, aside, children }: Props): JSX.Element {
  useEffect(() => {
    document.title = `${title} · Potkeeper`
  }, [title])
  return (
    <div class="heading">
      <h1>
        <bdi>{title}</bdi>
      </h1>
      {children}
      {aside && <div class="aside">{aside}</div>}
    </div>
  )
}

export function Card({ title, aside, children }: Props): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>
          <bdi>{title}</bdi>
        </h2>
        {aside && <div class="aside">{aside}</div>}
      </header>
      {children}
    </section>
  )
}

/** Named values. One that is null, undefined or false is left out. */
export function Facts({
  facts,
  isLarge,
}: {
  facts: Record<string, ComponentChildren>
  isLarge?: boolean
}): JSX.Element {
  const given = Object.entries(facts).filter(([, value]) => (value ?? false) !== false)
  return (
    <dl class={isLarge ? 'facts large' : 'facts'}>
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>
}
