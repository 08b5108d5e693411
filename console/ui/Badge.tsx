import type { ComponentChildren, JSX } from 'preact'

export type Tone = 'plain' | 'good' | 'info' | 'warn' | 'bad'

type Props = { tone?: Tone; title?: string; children: ComponentChildren }

export function Badge({ tone = 'plain', title, children }: Props): JSX.Element {
  return (
    <span class={`badge ${tone}`} title={title}>
      {children}
    </span>
  )
}

export function Finality({ isFinal }: { isFinal: boolean }): JSX.Element {
  if (isFinal) return <Badge title="It is in a finalized block.">Final</Badge>
  return (
    <Badge tone="info" title="A reorg could still take it back.">
      Not final
    </Badge>
  )
}

export function Notice({ tone = 'plain', children }: Omit<Props, 'title'>): JSX.Element {
  return <div class={`notice ${tone}`}>{children}</div>
}
