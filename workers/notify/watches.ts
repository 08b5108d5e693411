import { type RawBuilder, sql } from 'kysely'
import { formatEther, formatUnits } from 'viem'
import { isDayBudgetSpent } from '../../db/isDayBudgetSpent.js'
import type { NoticeDetails, NoticeKind } from '../../db/noticeTables.js'
import { inLastDay, KEY_RETIRED_SECONDS } from '../../db/readKeeperStatus.js'
import { stuckNow } from '../../db/readStuck.js'

/** One kind of thing that the webhook tells of. */
export type Watch = {
  kind: NoticeKind
  /** All that there is now, as `subject` and `details`, in the order of telling. */
  found: RawBuilder<unknown>
  /** How long a subject must stay away for its return to be news. Without it, a subject is told once for good. */
  calmSeconds?: number
  /** Whether a row of `notices`, whose subject is away, is so clearly over that it need not wait. */
  isOver?: RawBuilder<boolean>
  /** For one, and for several after their number. */
  titles: [one: string, several: string]
  /** One line, which never starts with outside text. */
  describe(details: NoticeDetails): string
  /** Its entry in docs/runbook.md, which is also the name of its alert rule. */
  alert: string
}

const HOUR = 3600

const ether = (wei: NoticeDetails[string] | undefined): string => formatEther(BigInt(wei ?? 0))

const divergence: Watch = {
  kind: 'DIVERGENCE',
  // A reorg may give the same step another position, block and transaction.
  found: sql`
    select concat_ws('/', lobby_id, step, kind, tournament_id) as subject, jsonb_build_object(
      'lobbyId', lobby_id::text, 'step', step, 'kind', kind, 'field', diff -> 0 ->> 'path',
      'blockNumber', block_number::text, 'transactionHash', transaction_hash
    ) || jsonb_strip_nulls(jsonb_build_object(
      'seat', seat, 'packet', packet, 'instruction', instruction, 'opcode', opcode, 'operand', operand,
      'tournamentId', tournament_id::text
    )) as details
    from replay_divergences where resolved_at is null order by position, kind`,
  titles: ['The replay found a divergence', 'divergences were found by the replay'],
  describe: ({ lobbyId, tournamentId, step, kind, field }) => {
    const what = tournamentId ? `Tournament ${tournamentId} diverged in round` : `Lobby ${lobbyId} diverged at step`
    return `${what} ${step} (${kind})${field ? `, in ${field}` : ''}.`
  },
  alert: 'PotkeeperDivergence',
}

const stuckPot: Watch = {
  kind: 'STUCK_POT',
  found: sql`
    select concat_ws('/', lobby_id, step, phase) as subject, jsonb_build_object(
      'lobbyId', lobby_id::text, 'kind', kind, 'reason', reason,
      'held', held::text, 'token', token, 'symbol', symbol, 'decimals', decimals
    ) as details
    from ${stuckNow} left join tokens on address = token order by since, lobby_id`,
  calmSeconds: HOUR,
  titles: ['A pot is stuck', 'pots are stuck'],
  describe: ({ lobbyId, held, token, symbol, decimals, reason }) =>
    `Lobby ${lobbyId} holds ${formatUnits(BigInt(held ?? 0), Number(decimals ?? 0))} ${symbol || `of ${token}`}. ${reason}`,
  alert: 'PotkeeperStuckPot',
}

const failedAudit: Watch = {
  kind: 'FAILED_AUDIT',
  // One that was mended before any notifier looked is still news, for a day.
  found: sql`
    select failure_id::text as subject, jsonb_build_object('check', subject, 'summary', summary) as details
    from audits where not is_ok or failed_at > now() - interval '24 hours' order by audits.subject`,
  titles: ['An audit failed', 'audits failed'],
  describe: ({ summary }) => String(summary),
  alert: 'PotkeeperAuditFailed',
}

const lowBalance: Watch = {
  kind: 'LOW_BALANCE',
  found: sql`
    select address::text as subject,
      jsonb_build_object('address', address, 'balance', balance::text, 'lowBalance', low_balance::text) as details
    from keeper, keeper_keys key
    where balance < low_balance and key.seen_at > keeper.seen_at - make_interval(secs => ${KEY_RETIRED_SECONDS})
    order by address`,
  calmSeconds: HOUR,
  isOver: sql`exists (select from keeper, keeper_keys where address = notices.subject and balance >= low_balance * 1.25)`,
  titles: ['A key is low on gas money', 'keys are low on gas money'],
  describe: ({ address, balance, lowBalance }) =>
    `Key ${address} has ${ether(balance)}, which is under ${ether(lowBalance)}.`,
  alert: 'PotkeeperKeyLow',
}

const keyUsedElsewhere: Watch = {
  kind: 'KEY_USED_ELSEWHERE',
  // Uses that are less than an hour apart are one. An older one that no notice covers is news for a day.
  found: sql`
    select address::text as subject, jsonb_build_object('address', address) as details
    from keeper_keys
    where used_elsewhere_at > now() - interval '1 hour' or used_elsewhere_at > now() - interval '24 hours' and not exists (
      select from notices
      where kind = 'KEY_USED_ELSEWHERE' and subject = address::text and coalesce(ended_at, now()) > used_elsewhere_at
    ) order by address`,
  calmSeconds: 0,
  titles: ['Someone else has used a key of the keeper', 'keys of the keeper were used by someone else'],
  describe: ({ address }) => `Key ${address} sent a transaction that is not in the journal.`,
  alert: 'PotkeeperKeyUsedElsewhere',
}

const budgetSpent: Watch = {
  kind: 'BUDGET_SPENT',
  // A budget that was raised, and spent again, is news.
  found: sql`
    select day_budget::text as subject, jsonb_build_object(
      'dayBudget', day_budget::text, 'daySpend', (select coalesce(sum(cost), 0)::text from gas_spend where ${inLastDay})
    ) as details
    from keeper where ${isDayBudgetSpent}`,
  // Each hour frees what was spent a day before, which a busy keeper spends at once.
  calmSeconds: 2 * HOUR,
  titles: ['A day’s gas budget is spent', 'gas budgets are spent'],
  describe: ({ daySpend, dayBudget }) =>
    `The keeper has spent ${ether(daySpend)} in 24 hours. Its budget for all games and duties is ${ether(dayBudget)}.`,
  alert: 'PotkeeperBudgetSpent',
}

export const watches: readonly Watch[] = [failedAudit, keyUsedElsewhere, stuckPot, lowBalance, budgetSpent, divergence]
