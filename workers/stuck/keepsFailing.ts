import { sql } from 'kysely'
import { TRIES_BEFORE_WARNING } from '../record/restSeconds.js'

/** A fee spike puts duties over their budgets for some blocks, which is no reason to wake anyone. */
const OVER_BUDGET_MINUTES = 10

/**
 * Of a row of `duties`: it is due, and keeps failing. Randomness that is another's to deliver is no failure, nor is the
 * refusal of a probe, or of what was due only by our guess at the time.
 */
export const keepsFailing = sql<boolean>`(
  closed_at is null and attempts >= ${sql.lit(TRIES_BEFORE_WARNING)}
  and lane <> 'PROBE' and status <> 'LEFT' and not (is_guess and status = 'REFUSED')
  and (status <> 'OVER_BUDGET' or duties.opened_at < now() - make_interval(mins => ${OVER_BUDGET_MINUTES})))`
