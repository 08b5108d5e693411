import type { JSX } from 'preact'
import { useStore } from '../api/createStore.js'
import { connection, reorgedAt } from '../api/socket.js'
import { formatTime } from '../format/formatTime.js'
import { counted } from '../format/words.js'
import type { HealthQuery, ProgressFragment } from '../generated/operations.js'
import { href } from '../router.js'
import { Notice, type Tone } from '../ui/Badge.js'
import { blocksBehind, findProblems } from './findProblems.js'

/** Undefined until the server has answered, and null if it follows no hub yet. */
type Progress = ProgressFragment | null | undefined

export function Pulse({ progress }: { progress: Progress }): JSX.Element {
  const socket = useStore(connection)
  let [name, tone]: [string, Tone] = progress?.ready ? ['Live', 'good'] : ['Behind', 'warn']
  if (socket === 'connecting' || progress === undefined) [name, tone] = ['Connecting', 'plain']
  if (socket === 'disconnected') [name, tone] = ['Disconnected', 'bad']
  return (
    <span class={`pulse ${tone}`}>
      <strong>{name}</strong>
      {progress?.indexedBlock && <span class="muted"> block {progress.indexedBlock}</span>}
    </span>
  )
}

function whyBehind(progress: ProgressFragment | null): string {
  const behind = progress && blocksBehind(progress)
  if (behind === null) return 'The indexer has not synced yet.'
  if (behind === 0) return 'The indexer is out of touch with the chain.'
  return `The indexer is ${counted(behind, 'block')} behind the chain.`
}

function dismissReorg(): void {
  reorgedAt.set(null)
  document.querySelector('main')?.focus()
}

type Props = { progress: Progress; health: HealthQuery | undefined; healthError: string | undefined }

/** What is wrong, on every page. */
export function Banners({ progress, health, healthError }: Props): JSX.Element {
  const isDown = useStore(connection) === 'disconnected'
  const reorg = useStore(reorgedAt)
  const problems = health ? findProblems(health) : []
  return (
    <section class="banners" aria-label="Warnings">
      <div role="status" aria-atomic="false">
        {isDown && (
          <Notice tone="bad">
            <span>
              <strong>Disconnected.</strong> This page is not being updated. It will reconnect by itself.
            </span>
          </Notice>
        )}
        {!isDown && progress !== undefined && !progress?.ready && (
          <Notice tone="warn">
            <span>
              <strong>Behind.</strong> <span aria-live="off">{whyBehind(progress)}</span> What you see may be out of
              date.
            </span>
          </Notice>
        )}
        {reorg && (
          <Notice tone="warn">
            <span>
              <strong>Reorganised.</strong> At {formatTime(reorg.getTime() / 1000)} UTC the chain took back something
              that you were shown. The page has been corrected.
            </span>
            <button type="button" onClick={dismissReorg}>
              Dismiss
            </button>
          </Notice>
        )}
      </div>
      {healthError && !isDown && <Notice tone="warn">Problems cannot be checked for. {healthError}</Notice>}
      {problems.length > 0 && (
        <Notice tone="bad">
          <span class="row problems">
            <strong>Needs a look</strong>
            {problems.map(({ text, path }, index) => (
              <a key={index} href={href(path)}>
                {text}
              </a>
            ))}
          </span>
        </Notice>
      )}
    </section>
  )
}
