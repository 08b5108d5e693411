import type { Logger } from 'pino'
import type { DutyStatus } from '../../db/keeperTables.js'
import { type DutyKind, subjectOf } from '../duty.js'
import { describeAction } from './describeAction.js'
import { TRIES_BEFORE_WARNING } from './restSeconds.js'
import type { Recorded } from './updateDuties.js'

export type OnOutcome = (outcome: { kind: DutyKind; status: DutyStatus }) => void
export type Report = (recorded: readonly Recorded[]) => void

/** Returns what logs and counts outcomes, once they are committed. */
export function createReporter({ log, onOutcome }: { log: Logger; onOutcome?: OnOutcome | undefined }): Report {
  return (recorded) => {
    for (const { lobbyId, status, action, reason, attempts, isWarnedOf, transactionHash } of recorded) {
      if (status === 'SENT') continue
      onOutcome?.({ kind: action.kind, status })
      const subject = subjectOf(lobbyId, action)
      const fields = { ...subject.fields, duty: action.kind, transactionHash }
      const isNews = !isWarnedOf && (attempts === TRIES_BEFORE_WARNING || (status === 'FAILED' && attempts === 1))
      if (status === 'DONE') log.info(fields, `${subject.name}: the keeper ${describeAction(action)}`)
      else
        log[isNews ? 'warn' : 'debug'](
          fields,
          `${subject.name}: no ${action.kind} yet, and the keeper will try again. ${reason}`,
        )
    }
  }
}
