import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Figure } from './figure.js'

export async function readWebhookFigures(db: Db): Promise<Figure[]> {
  const { count, seconds } = await db
    .selectFrom('webhookMessages')
    .select([
      sql<bigint>`count(*)`.as('count'),
      sql<number>`coalesce(extract(epoch from now() - min(created_at)), 0)::int`.as('seconds'),
    ])
    .where('deliveredAt', 'is', null)
    .executeTakeFirstOrThrow()
  return [
    ['webhook_undelivered_messages', 'Messages that the webhook has not taken yet.', count],
    ['webhook_oldest_undelivered_seconds', 'The age of the oldest, or 0.', seconds],
  ]
}
