-- What the keeper must look at next

create table agenda (
  lobby_id bigint primary key,
  due_at uint,
  revision bigint not null default 0
);
insert into agenda (lobby_id, due_at) select id, 0 from lobbies where phase not in ('RESOLVED', 'CANCELLED') or held > 0;
create index agenda_due on agenda (due_at) where due_at is not null;
comment on table agenda is 'When the keeper must next look at each lobby that is live or holds money.';
comment on column agenda.lobby_id is 'The lobby.';
comment on column agenda.due_at is 'The chain time at which something may fall due. 0: the lobby has changed. Null: only a change can make anything due.';
comment on column agenda.revision is 'Rises with each change, so that a look at an older state does not count.';

-- The keeper's record. A rebuild leaves all of it alone.

create table keeper (
  singleton boolean primary key default true check (singleton),
  seen_at timestamptz not null,
  holding text,
  head_timestamp bigint,
  head_seen_at timestamptz,
  resumed_at bigint,
  day_budget uint not null,
  low_balance uint not null
);
comment on table keeper is 'What the process that plans duties says of itself. No row: no keeper has run.';
comment on column keeper.singleton is 'Keeps it to one row.';
comment on column keeper.seen_at is 'Its last sign of life. It gives one every few seconds.';
comment on column keeper.holding is 'Why it plans nothing at present, if so.';
comment on column keeper.head_timestamp is 'The time of the last block that it planned at.';
comment on column keeper.head_seen_at is 'When the indexer saw that block.';
comment on column keeper.resumed_at is 'The chain time at which blocks last came again after a halt. Grace periods count from it.';
comment on column keeper.day_budget is 'What all keys may spend in 24 hours, in wei.';
comment on column keeper.low_balance is 'A key with less than this, in wei, is reported as low.';

create table keeper_queues (
  name text primary key,
  waiting integer not null,
  active integer not null,
  failed integer not null,
  paused boolean not null,
  counted_at timestamptz not null
);
comment on table keeper_queues is 'The depth of each BullMQ queue, as last counted. A job holds up to 100 duties.';
comment on column keeper_queues.name is '`moves` or `payments`.';
comment on column keeper_queues.waiting is 'Jobs that no worker has taken.';
comment on column keeper_queues.active is 'Jobs that a worker is running.';
comment on column keeper_queues.failed is 'Jobs that are kept because a duty in them was refused or failed.';
comment on column keeper_queues.paused is 'Whether an operator has paused it.';
comment on column keeper_queues.counted_at is 'When it was counted.';

create table keeper_keys (
  address address primary key,
  balance uint not null,
  next_nonce integer not null,
  seen_at timestamptz not null,
  used_elsewhere_at timestamptz
);
comment on table keeper_keys is 'Each key that a worker has held.';
comment on column keeper_keys.address is 'Its address.';
comment on column keeper_keys.balance is 'Its gas money when last read, in wei.';
comment on column keeper_keys.next_nonce is 'The first nonce that is neither in the journal nor known to have been used outside it.';
comment on column keeper_keys.seen_at is 'When its balance was last read. A worker that holds it does so every minute.';
comment on column keeper_keys.used_elsewhere_at is 'When it was last found to have sent a transaction that is not in the journal.';

alter table duties
  alter column retry_at drop not null,
  add column lane text not null default 'MOVE',
  add column why text,
  add column task jsonb,
  add column game address,
  add column token address,
  add column amount uint,
  add column rank integer not null default 0,
  add column is_guess boolean not null default false,
  add column job_id text,
  add column gas_cost uint not null default 0,
  add column opened_at timestamptz not null default now(),
  add column closed_at timestamptz,
  add column number bigint generated always as identity;
update duties set opened_at = updated_at, closed_at = updated_at,
  lane = case when kind in ('claim', 'payout', 'refund') then 'PAYMENT' else 'MOVE' end;
create unique index duties_number on duties (number);
create index duties_ready on duties (lane, retry_at) where closed_at is null and retry_at is not null;
create index duties_open on duties (lobby_id) where closed_at is null;
create index duties_failing on duties (lobby_id) where closed_at is null and attempts >= 4;
create index duties_status on duties (status, number);
-- The API is public, so each of its filters reads a page without a scan of the whole record.
drop index duties_lobby;
create index duties_lobby on duties (lobby_id, number);
create index duties_kind on duties (kind, number);
create index duties_status_kind on duties (status, kind, number);
create statistics duties_pairs (mcv) on status, kind from duties;
create index duties_open_number on duties (number) where closed_at is null;
create index duties_open_status on duties (status, number) where closed_at is null;
create index duties_failed on duties (closed_at) where status = 'FAILED';
comment on table duties is 'Each duty that has fallen due, with its last result.';
comment on column duties.kind is 'The call that was last tried, or is to be tried first, such as `forfeit` or `refund`.';
comment on column duties.status is 'DUE; SENT; DONE; REFUSED by the simulation, at no cost; FAILED; LEFT by policy, or to someone else; OVER_BUDGET; or MOOT, if it stopped being due before the keeper had done it.';
comment on column duties.reason is 'Why it has that status, unless it is DUE, SENT or DONE.';
comment on column duties.gas_used is 'The gas of all its transactions: of a batch, its share.';
comment on column duties.retry_at is 'When it may be tried again, if it is still due. Null while it is SENT, or LEFT by policy.';
comment on column duties.updated_at is 'When its status was last written.';
comment on column duties.lane is 'MOVE: it moves a live lobby on. PROBE: the same, on the chance that the chain allows it. PAYMENT: it pays a player.';
comment on column duties.why is 'Why it fell due, in a sentence. Null in the records of a release that did not say.';
comment on column duties.task is 'The calls to try, best first, and the state that they were planned for.';
comment on column duties.game is 'The lobby''s game.';
comment on column duties.token is 'The lobby''s token.';
comment on column duties.amount is 'What is at stake: the pot for a move, and the sum for a payment.';
comment on column duties.rank is 'Its place among its lobby''s payments. Lobbies take turns by it.';
comment on column duties.is_guess is 'It is due by the clock, and no block shows that yet.';
comment on column duties.job_id is 'The BullMQ job that it was last put in.';
comment on column duties.gas_cost is 'What its transactions cost, in wei, with a rollup''s L1 data fee.';
comment on column duties.opened_at is 'When it fell due.';
comment on column duties.closed_at is 'When the read models showed that it was no longer due. Null while it is.';
comment on column duties.number is 'Rises with each new duty.';

create table keeper_transactions (
  id bigint generated always as identity primary key,
  sender address not null,
  nonce integer not null,
  status text not null,
  calls jsonb not null,
  is_payment boolean not null,
  is_released boolean not null default false,
  gas bigint not null,
  reserved uint not null,
  created_at timestamptz not null default now(),
  hash hex,
  block_number bigint,
  block_hash hex,
  gas_used bigint,
  cost uint
);
create unique index keeper_transactions_live on keeper_transactions (sender, nonce) where status in ('PENDING', 'MINED');
comment on table keeper_transactions is 'The journal: each nonce that the keeper has taken, written before anything is broadcast.';
comment on column keeper_transactions.id is 'Rises in the order of writing.';
comment on column keeper_transactions.sender is 'The key.';
comment on column keeper_transactions.nonce is 'The nonce.';
comment on column keeper_transactions.status is 'PENDING; MINED; FINAL; or TAKEN, if the nonce went to a transaction that is not in the journal.';
comment on column keeper_transactions.calls is 'The calls that it was first signed with. None: it only fills its nonce, or stands for a pending transaction that the journal did not know.';
comment on column keeper_transactions.is_payment is 'Whether its calls are payments, which may fill only a part of a block.';
comment on column keeper_transactions.is_released is 'Its duties no longer wait for it, as it could not be sent. It is replaced by a no-op.';
comment on column keeper_transactions.gas is 'The gas that it was expected to use.';
comment on column keeper_transactions.reserved is 'Its expected gas at the highest fee that it first offered, in wei.';
comment on column keeper_transactions.created_at is 'When its nonce was taken.';
comment on column keeper_transactions.hash is 'Which of its broadcasts was mined.';
comment on column keeper_transactions.block_number is 'The block that it was mined in.';
comment on column keeper_transactions.block_hash is 'That block''s hash.';
comment on column keeper_transactions.gas_used is 'The gas that it used.';
comment on column keeper_transactions.cost is 'What it cost, in wei, with a rollup''s L1 data fee.';

create table keeper_broadcasts (
  hash hex not null,
  transaction_id bigint not null references keeper_transactions on delete cascade,
  version integer not null,
  duty_ids text[] not null,
  is_no_op boolean not null,
  raw hex,
  max_fee_per_gas uint not null,
  max_priority_fee_per_gas uint not null,
  answer text,
  sent_block bigint not null,
  sent_at timestamptz not null default now(),
  primary key (transaction_id, version)
);
create index keeper_broadcasts_hash on keeper_broadcasts (hash);
comment on table keeper_broadcasts is 'Each signed version of each transaction. Any of them may be the one that is mined.';
comment on column keeper_broadcasts.hash is 'Its hash.';
comment on column keeper_broadcasts.transaction_id is 'Its row in `keeper_transactions`.';
comment on column keeper_broadcasts.version is 'From 0, in the order of signing.';
comment on column keeper_broadcasts.duty_ids is 'The duties whose calls it holds, in order. Those that went stale are left out of later versions.';
comment on column keeper_broadcasts.is_no_op is 'It sends nothing to its own sender, only to use up the nonce.';
comment on column keeper_broadcasts.raw is 'The signed transaction. Null once its nonce is final.';
comment on column keeper_broadcasts.max_fee_per_gas is 'In wei. On a chain with no base fee, its gas price.';
comment on column keeper_broadcasts.max_priority_fee_per_gas is 'In wei.';
comment on column keeper_broadcasts.answer is 'What the node last said: ACCEPTED, UNDERPRICED, NONCE_USED, UNFUNDED or REJECTED. Null: nothing was heard.';
comment on column keeper_broadcasts.sent_block is 'The head when it was signed.';
comment on column keeper_broadcasts.sent_at is 'When it was signed.';

create table duty_attempts (
  id bigint generated always as identity primary key,
  duty_id text not null references duties on delete cascade,
  lobby_id bigint not null,
  kind text not null,
  status text not null,
  reason text,
  repeats integer not null default 1,
  attempted_at timestamptz not null default now(),
  transaction_id bigint references keeper_transactions on delete cascade,
  transaction_hash hex,
  gas_used bigint not null default 0,
  cost uint not null default 0
);
create index duty_attempts_duty on duty_attempts (duty_id, id);
create index duty_attempts_lobby on duty_attempts (lobby_id) where transaction_id is not null;
create index duty_attempts_transaction on duty_attempts (transaction_id) where transaction_id is not null;
create unique index duty_attempts_repeat on duty_attempts (duty_id, status, md5(reason)) where transaction_id is null;
comment on table duty_attempts is 'Each try of each duty. Tries that sent nothing and ended alike share a row.';
comment on column duty_attempts.id is 'Rises in the order of writing.';
comment on column duty_attempts.duty_id is 'The duty.';
comment on column duty_attempts.lobby_id is 'Its lobby.';
comment on column duty_attempts.kind is 'The call that was tried.';
comment on column duty_attempts.status is 'How it ended, as in `duties`. SENT: not yet.';
comment on column duty_attempts.reason is 'Why, unless it is SENT or DONE.';
comment on column duty_attempts.repeats is 'How many tries ended so.';
comment on column duty_attempts.attempted_at is 'When the last of them was made.';
comment on column duty_attempts.transaction_id is 'Its row in `keeper_transactions`, if it was sent.';
comment on column duty_attempts.transaction_hash is 'The hash that was mined or, until then, the first that was signed.';
comment on column duty_attempts.gas_used is 'Its share of the transaction''s gas.';
comment on column duty_attempts.cost is 'Its share of the cost, in wei. While it is SENT, what is set aside for it.';

create table gas_spend (
  hour timestamptz not null,
  game address not null,
  purse text not null,
  cost uint not null,
  primary key (hour, game, purse)
);
comment on table gas_spend is 'What the keeper has spent on gas, or set aside for transactions that are pending.';
comment on column gas_spend.hour is 'The start of the hour in which they were signed.';
comment on column gas_spend.game is 'The game that it was for. The zero address: none.';
comment on column gas_spend.purse is 'The part of the day''s budget that it came from: MOVES, PAYMENTS or SMALL_POTS.';
comment on column gas_spend.cost is 'In wei, with a rollup''s L1 data fee.';
