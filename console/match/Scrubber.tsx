import type { JSX } from 'preact'
import { setParams } from '../router.js'
import { Step } from '../ui/Pager.js'

/** For a link to a step, which may be far below the board that it changes. */
export const focusScrubber = (): void => void setTimeout(() => document.getElementById('scrubber')?.focus())

/** `step` is null in the present, which is the slider's right end and moves on with the match. */
export function Scrubber({ step, last }: { step: number | null; last: number }): JSX.Element | null {
  if (last === 0) return null
  const at = step ?? last
  const goTo = (next: number): void => setParams({ step: next < last ? next : null })
  return (
    <div class="scrubber">
      <input
        id="scrubber"
        type="range"
        aria-label="Step"
        aria-valuetext={step === null ? 'Now' : `Step ${at} of ${last}`}
        min={0}
        max={last}
        value={at}
        onInput={({ currentTarget }) => goTo(currentTarget.valueAsNumber)}
      />
      <span class="count">
        Step {at} <span class="muted">of {last}</span>
      </span>
      <Step label="Previous step" onPress={at > 0 && (() => goTo(at - 1))}>
        ‹
      </Step>
      <Step label="Next step" onPress={at < last && (() => goTo(at + 1))}>
        ›
      </Step>
      <Step onPress={at < last && (() => goTo(last))}>Now</Step>
    </div>
  )
}
