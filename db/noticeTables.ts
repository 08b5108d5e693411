import type { Generated } from 'kysely'

// The tables of the audits and the webhook, which migrations/ describes.

export type AuditRow = {
  subject: string
  checkedAt: Date
  isOk: boolean
  failureId: string | null
  failedAt: Date | null
  fingerprint: string | null
  summary: string | null
}

/** The `subject` of `potkeeper audit`'s row. */
export const AUDIT_COMMAND = 'command'

export type NoticeKind =
  'DIVERGENCE' | 'STUCK_POT' | 'FAILED_AUDIT' | 'LOW_BALANCE' | 'KEY_USED_ELSEWHERE' | 'BUDGET_SPENT'

/** Amounts, ids and block numbers are decimal strings. */
export type NoticeDetails = Record<string, string | number | null>

export type NoticeRow = {
  id: Generated<bigint>
  kind: NoticeKind
  subject: string
  details: NoticeDetails
  raisedAt: Generated<Date>
  absentSince: Date | null
  endedAt: Date | null
  messageId: string | null
}

export type WebhookMessageRow = {
  id: string
  kind: NoticeKind
  body: string
  createdAt: Generated<Date>
  attempts: Generated<number>
  retryAt: Generated<Date>
  problem: string | null
  deliveredAt: Date | null
}

export type NoticeTables = { audits: AuditRow; notices: NoticeRow; webhookMessages: WebhookMessageRow }
