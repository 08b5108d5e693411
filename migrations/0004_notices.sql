-- Counting the divergences that stand must not read those that were cured.

create index replay_divergences_open on replay_divergences (kind) where resolved_at is null;

-- What was found wrong, and whether the webhook has told of it. A rebuild leaves all of it alone.

create table audits (
  subject text primary key,
  checked_at timestamptz not null,
  is_ok boolean not null,
  failure_id uuid,
  failed_at timestamptz,
  fingerprint text,
  summary text
);
comment on table audits is 'The last result of `potkeeper audit`, and of the running check of each token that the hub was ever short of.';
comment on column audits.subject is '`command`, or the token''s address.';
comment on column audits.checked_at is 'When it was last checked.';
comment on column audits.is_ok is 'Whether that check passed.';
comment on column audits.failure_id is 'Names its last failure. It stays while later checks only repeat that failure.';
comment on column audits.failed_at is 'When a check last failed.';
comment on column audits.fingerprint is 'For the command, a hash of the lobbies, tokens and fees that differed then.';
comment on column audits.summary is 'What that check found, in a sentence.';

create table webhook_messages (
  id uuid primary key,
  kind text not null,
  body text not null,
  created_at timestamptz not null default now(),
  attempts integer not null default 0,
  retry_at timestamptz not null default now(),
  problem text,
  delivered_at timestamptz
);
create index webhook_messages_kind on webhook_messages (kind, created_at);
create index webhook_messages_undelivered on webhook_messages (retry_at) where delivered_at is null;
comment on table webhook_messages is 'The outbox: each request to the webhook, written before it is first sent.';
comment on column webhook_messages.id is 'The `id` in its body.';
comment on column webhook_messages.kind is 'The kind of all its notices.';
comment on column webhook_messages.body is 'The JSON that is sent, the same at every try.';
comment on column webhook_messages.created_at is 'When it was written.';
comment on column webhook_messages.attempts is 'How many tries were begun.';
comment on column webhook_messages.retry_at is 'When it may be tried next, unless it was delivered.';
comment on column webhook_messages.problem is 'Why its last try failed, if it did.';
comment on column webhook_messages.delivered_at is 'When the receiver answered 2xx.';

create table notices (
  id bigint generated always as identity primary key,
  kind text not null,
  subject text not null,
  details jsonb not null,
  raised_at timestamptz not null default now(),
  absent_since timestamptz,
  ended_at timestamptz,
  message_id uuid references webhook_messages,
  unique nulls not distinct (kind, subject, ended_at)
);
create index notices_untold on notices (kind, id) where message_id is null;
comment on table notices is 'Each thing that the webhook tells of. A subject is told again only after its notice has ended.';
comment on column notices.id is 'Rises in the order of writing.';
comment on column notices.kind is 'DIVERGENCE, STUCK_POT, FAILED_AUDIT, LOW_BALANCE, KEY_USED_ELSEWHERE or BUDGET_SPENT.';
comment on column notices.subject is 'Which one of its kind it is, in terms that a rebuild or a reorg does not change.';
comment on column notices.details is 'What was known when it was raised.';
comment on column notices.raised_at is 'When it was first found.';
comment on column notices.absent_since is 'Since when it has not been found. Null while it is.';
comment on column notices.ended_at is 'When it was taken to be over.';
comment on column notices.message_id is 'The message that tells of it. Null while it waits for one.';
