import type { JSX } from 'preact'
import { useChainTime } from '../api/chainTime.js'
import { formatDuration, formatTime } from '../format/formatTime.js'

const SOON_SECONDS = 10

export function Time({ at }: { at: string }): JSX.Element {
  return <span class="time">{formatTime(at)}</span>
}

/** The time left until a deadline, by the chain's time. */
export function Countdown({ to }: { to: string }): JSX.Element {
  const now = useChainTime()
  if (now === null) return <Time at={to} />
  const left = Number(to) - now
  const urgency = left < 0 ? 'overdue' : left <= SOON_SECONDS ? 'soon' : ''
  return (
    <span class={`time ${urgency}`} role="timer" title={`${formatTime(to)} UTC`}>
      {left < 0 ? `${formatDuration(-left)} overdue` : `in ${formatDuration(left)}`}
    </span>
  )
}

/** When something becomes allowed. Unlike a deadline, it is never overdue. */
export function From({ at }: { at: string }): JSX.Element {
  const now = useChainTime()
  return now !== null && now >= Number(at) ? <span>Now</span> : <Countdown to={at} />
}

/** How long ago something happened on chain. The keeper's times are by another clock, so they take `Time`. */
export function Ago({ at }: { at: string }): JSX.Element {
  const now = useChainTime()
  if (now === null) return <Time at={at} />
  return (
    <span class="time" title={`${formatTime(at)} UTC`}>
      {formatDuration(now - Number(at))} ago
    </span>
  )
}
