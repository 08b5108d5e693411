import { sql } from 'kysely'

export const HUB = { chainId: 31337, hub: `0x${'ab'.repeat(20)}` }
export const TOKEN = `0x${'70'.repeat(20)}`
export const KEY = `0x${'4e'.repeat(20)}`

/** Writes the rows that the roles leave when something is wrong, in numbers and at ages that a chain is too slow for. */
export function createTroubles(db) {
  const run = async (statements) => (await sql.raw(statements).execute(db)).rows
  return {
    run,
    clear: () =>
      run(`truncate notices, webhook_messages, audits, replay_divergences, stuck_lobbies, lobbies, tokens, leases,
        keeper, keeper_keys, keeper_queues, keeper_transactions, gas_spend, duties cascade`),
    diverge: (from, to = from, { step = 8, offset = 0 } = {}) =>
      run(`insert into replay_divergences (position, lobby_id, seq, block_number, step, kind, event, engine_value,
          chain_value, diff, transaction_hash)
        select id + ${offset}, id, id, id + ${offset}, ${step}, 'STATE', 'ActionSubmitted', '1', '2',
          '[{"path": "boards.1.0", "engine": 1, "chain": 2}]', '0x${offset}'
        from generate_series(${from}, ${to}) as id`),
    async stick(id, { held = 1500n, token = TOKEN, reason = 'It reverts.' } = {}) {
      await run(`insert into lobbies values (${id}, 1, 1, 1, 1, 1, 3, 2, 2, 0, false, 'IN_PROGRESS', 'NONE', '0x', '${token}',
        '0x', '0x', '0x', ${held}, ${held}, '0x', '0x01', '0x', '0x') on conflict do nothing`)
      await sql`insert into stuck_lobbies (lobby_id, kind, reason, state_digest)
        select id, 'NO_WAY_ON', ${reason}, state_digest from lobbies where id = ${id}`.execute(db)
    },
    /** A keeper with one key, a day's budget of 1,000 and a low balance of 100. */
    keep: (balance = 500) =>
      run(`insert into keeper (seen_at, day_budget, low_balance) values (now(), 1000, 100);
        insert into keeper_keys values ('${KEY}', ${balance}, 0, now())`),
    spend: (cost) => run(`insert into gas_spend values (date_trunc('hour', now()), '0x', 'MOVES', ${cost})`),
    /** Makes all that the notifier remembers older. */
    age: (by) =>
      run(`update notices set absent_since = absent_since - interval '${by}', ended_at = ended_at - interval '${by}';
        update webhook_messages set created_at = created_at - interval '${by}', retry_at = retry_at - interval '${by}';
        update keeper_keys set used_elsewhere_at = used_elsewhere_at - interval '${by}';
        update audits set failed_at = failed_at - interval '${by}'`),
  }
}
