import type { ComponentChildren, JSX } from 'preact'
import { useRef } from 'preact/hooks'
import type { PageFragment } from '../generated/operations.js'
import { setParams, usePlace } from '../router.js'

/** The cursor in a parameter of the URL. */
export const useCursor = (param = 'after'): string | null => usePlace().params.get(param) || null

/** A button that keeps the focus when it has nothing left to do, as a disabled one would not. */
export function Step(props: {
  onPress: (() => void) | false
  label?: string
  children: ComponentChildren
}): JSX.Element {
  return (
    <button type="button" aria-label={props.label} aria-disabled={!props.onPress} onClick={props.onPress || undefined}>
      {props.children}
    </button>
  )
}

type Props = { page: { totalCount: number; pageInfo: PageFragment }; param?: string }

export function Pager({ page: { totalCount, pageInfo }, param = 'after' }: Props): JSX.Element | null {
  const after = useCursor(param)
  // A cursor only leads on, so the way back is known only for the pages that were passed.
  const earlier = useRef(new Map<string | null, string | null>()).current
  if (!after && !pageInfo.hasNextPage) return null
  const turnTo = (cursor: string | null): void => setParams({ [param]: cursor })
  function next(): void {
    if (pageInfo.endCursor === after) return
    earlier.set(pageInfo.endCursor, after)
    turnTo(pageInfo.endCursor)
  }
  return (
    <div class="row">
      <span class="muted">{totalCount.toLocaleString('en')} in all</span>
      <span class="aside pager">
        <Step onPress={!!after && (() => turnTo(earlier.get(after) ?? null))}>
          {after && !earlier.has(after) ? 'First page' : 'Previous'}
        </Step>
        <Step onPress={pageInfo.hasNextPage && next}>Next</Step>
      </span>
    </div>
  )
}
