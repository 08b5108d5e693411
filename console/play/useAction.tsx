import type { JSX } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { withoutBidi } from '../format/withoutBidi.js'

export type Action = {
  /** What is under way, in words. */
  doing: string | null
  refusal: string | null
  /** Does nothing while another is under way: the wallet sends one transaction at a time. */
  run(doing: string, work: (say: (doing: string) => void) => Promise<unknown>): void
}

export function useAction(): Action {
  const [doing, setDoing] = useState<string | null>(null)
  const [refusal, setRefusal] = useState<string | null>(null)
  const isBusy = useRef(false)

  const run: Action['run'] = (words, work) => {
    if (isBusy.current) return
    isBusy.current = true
    setDoing(words)
    setRefusal(null)
    work(setDoing)
      .catch((error: Error) => setRefusal(withoutBidi(error.message)))
      .finally(() => {
        isBusy.current = false
        setDoing(null)
      })
  }
  return { doing, refusal, run }
}

export function Refusal({ action: { refusal } }: { action: Action }): JSX.Element | null {
  return refusal === null ? null : (
    <div class="notice bad" role="alert">
      {refusal}
    </div>
  )
}
