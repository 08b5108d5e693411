import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { ClaimQuoteRow } from '../../db/tables.js'
import type { Claim, Contribution, Invitee, Participant, RandomnessRequest, Refund, Step } from '../../engine/index.js'
import type { List } from '../paging/list.js'
import type { Position } from '../viewer/sources.js'

// The lists of which each lobby has a part. A key is unique within one lobby.

export type AnsweredRequest = RandomnessRequest & { randomness: Hex | null; answeredBlock: bigint | null }

export const participants: List<Participant> = {
  name: 'participants',
  rows: sql`select * from participants`,
  key: [{ column: 'index', type: 'int8' }],
}

export const invitees: List<Invitee> = {
  name: 'invitees',
  rows: sql`select * from invitees`,
  key: [{ column: 'address', type: 'text' }],
}

export const positions: List<Position> = {
  name: 'positions',
  rows: sql`
    select lobby_id, position_id, sum(amount) as stake, count(*)::int4 as contribution_count,
      max(block_number) as block_number
    from contributions group by lobby_id, position_id`,
  key: [{ column: 'positionId', type: 'text' }],
}

export const contributions: List<Contribution> = {
  name: 'contributions',
  rows: sql`select * from contributions`,
  key: [{ column: 'contributionId', type: 'int8' }],
}

export const steps: List<Step> = {
  name: 'steps',
  rows: sql`select * from steps`,
  key: [{ column: 'step', type: 'int8' }],
}

export const randomnessRequests: List<AnsweredRequest> = {
  name: 'randomnessRequests',
  rows: sql`
    select request.*, answer.data as randomness, answer.block_number as answered_block
    from randomness_requests request left join steps answer
      on answer.lobby_id = request.lobby_id and answer.step = request.step + 1 and answer.kind = 'RANDOMNESS'`,
  key: [{ column: 'step', type: 'int8' }],
}

export const claims: List<Claim> = {
  name: 'claims',
  rows: sql`select * from claims`,
  key: [{ column: 'position', type: 'int8' }],
}

export const refunds: List<Refund> = {
  name: 'refunds',
  rows: sql`select * from refunds`,
  key: [{ column: 'position', type: 'int8' }],
}

export const claimQuotes: List<ClaimQuoteRow> = {
  name: 'claimQuotes',
  rows: sql`
    select * from claim_quotes quote
    where not exists (select from claims where lobby_id = quote.lobby_id and claim_id = quote.claim_id)`,
  key: [{ column: 'claimId', type: 'text' }],
}
