create extension if not exists citext;

create domain address as citext;
comment on domain address is 'An account, as lower-case 0x… text. It compares equal in any letter case.';
create domain hex as text collate "C";
comment on domain hex is 'Bytes, as lower-case 0x… text.';
create domain uint as numeric;
comment on domain uint is 'An exact whole number. Amounts are in the token''s smallest unit.';

-- Bookkeeping

create table chain (
  singleton boolean primary key default true check (singleton),
  chain_id bigint not null,
  hub address not null,
  head_block bigint,
  head_hash hex,
  head_timestamp bigint,
  head_seen_at timestamptz,
  finalized_block bigint,
  ingested_block bigint,
  log_length bigint not null default 0,
  log_digest hex,
  checked_at timestamptz,
  problem text
);
comment on table chain is 'The one chain and hub that this database belongs to, and how far ingest has come.';
comment on column chain.singleton is 'Keeps the table to one row.';
comment on column chain.chain_id is 'The chain''s id.';
comment on column chain.hub is 'The hub''s address.';
comment on column chain.head_block is 'The newest block that ingest has seen.';
comment on column chain.head_hash is 'That block''s hash.';
comment on column chain.head_timestamp is 'That block''s time, in Unix seconds.';
comment on column chain.head_seen_at is 'When ingest first saw that block.';
comment on column chain.finalized_block is 'The newest block that counts as final. It only labels results.';
comment on column chain.ingested_block is 'The block through which `events` is whole.';
comment on column chain.log_length is 'The position of the last event.';
comment on column chain.log_digest is 'The verified digest of the hub''s last event.';
comment on column chain.checked_at is 'When ingest last heard from the chain.';
comment on column chain.problem is 'Why ingest cannot go on at the moment, if it cannot.';

create table cursors (
  name text primary key,
  position bigint not null default 0,
  revision bigint not null default 0,
  rewind_to bigint,
  refold_from bigint,
  version text
);
insert into cursors (name) values ('projection'), ('replay');
comment on table cursors is 'How far each reader of the log has come.';
comment on column cursors.name is '`projection` or `replay`.';
comment on column cursors.position is 'The last event that its rows reflect.';
comment on column cursors.revision is 'Rises with every change. A reader writes only if it is still what it read.';
comment on column cursors.rewind_to is 'After a cut of the log, the position that the reader must go back to.';
comment on column cursors.refold_from is 'During a rebuild, the next lobby to refold.';
comment on column cursors.version is 'The code that wrote its rows. Other code rebuilds them.';

create table leases (
  role text primary key,
  holder text not null,
  expires_at timestamptz not null
);
comment on table leases is 'Which process leads each role that only one may run.';
comment on column leases.role is 'The role.';
comment on column leases.holder is 'The leader''s random id, new for each term.';
comment on column leases.expires_at is 'When a standby may take over, unless the leader renews.';

-- The log

create table events (
  position bigint primary key,
  seq bigint not null,
  lobby_id bigint,
  block_number bigint not null,
  timestamp bigint not null,
  name text not null,
  contract address not null,
  block_hash hex not null,
  transaction_hash hex not null,
  topics bytea not null,
  data bytea not null
);
create index events_lobby on events (lobby_id, position);
comment on table events is 'Every event, raw and verified, in chain order. All other history is derived from it.';
comment on column events.position is 'Its place in this log, dense from 1.';
comment on column events.seq is 'Its contract''s own count of its events, dense from 0.';
comment on column events.lobby_id is 'The lobby that it is about. Null for governance and fee events.';
comment on column events.block_number is 'Its block.';
comment on column events.timestamp is 'Its block''s time, in Unix seconds.';
comment on column events.name is 'Its name in the ABI, such as `Contributed`.';
comment on column events.contract is 'The contract that logged it.';
comment on column events.block_hash is 'Its block''s hash, as the provider gave it.';
comment on column events.transaction_hash is 'Its transaction, as the provider gave it.';
comment on column events.topics is 'Its two topics, joined: the selector and the subject.';
comment on column events.data is 'Its ABI-encoded data. The first three words are seq, digest and timestamp.';

-- Projections

create table lobbies (
  id bigint primary key,
  position bigint not null,
  block_number bigint not null,
  opened_block bigint not null,
  opened_at bigint not null,
  changed_at bigint not null,
  step integer not null,
  participant_count integer not null,
  contribution_count integer not null,
  fee_bps integer not null,
  invite_only boolean not null,
  phase text not null,
  mode text not null,
  game address not null,
  token address not null,
  opener address not null,
  operator address not null,
  provider address not null,
  pot uint not null,
  held uint not null,
  key hex not null,
  state_digest hex not null,
  config hex not null,
  game_state hex not null
);
create index lobbies_position on lobbies (position);
create index lobbies_phase on lobbies (phase, id);
create index lobbies_game on lobbies (game, id);
create index lobbies_token on lobbies (token, id);
create index lobbies_opener on lobbies (opener, id);
create index lobbies_holding on lobbies (phase, id) where held > 0;
comment on table lobbies is 'Each lobby as it is now.';
comment on column lobbies.id is 'The hub''s lobby id, from 1.';
comment on column lobbies.position is 'Its last event.';
comment on column lobbies.block_number is 'The block of its last event.';
comment on column lobbies.opened_block is 'The block in which it opened.';
comment on column lobbies.opened_at is 'When it opened, in Unix seconds.';
comment on column lobbies.changed_at is 'The time of its opening or its last entry, step or cancel, in Unix seconds.';
comment on column lobbies.step is 'How many starts, actions and deliveries of randomness it has had.';
comment on column lobbies.participant_count is 'How many accounts have entered.';
comment on column lobbies.contribution_count is 'How many entries it has had.';
comment on column lobbies.fee_bps is 'Its fee rate in basis points, fixed when it opened.';
comment on column lobbies.invite_only is 'Whether only `invitees` may enter.';
comment on column lobbies.phase is 'WAITING_FOR_PLAYERS, IN_PROGRESS, WAITING_RANDOMNESS, WAITING_PLAYER_ACTION, RESOLVED or CANCELLED.';
comment on column lobbies.mode is 'NONE until it resolves, then IMMEDIATE or CLAIMABLE.';
comment on column lobbies.game is 'Its game contract.';
comment on column lobbies.token is 'The token of its stakes.';
comment on column lobbies.opener is 'Who opened it.';
comment on column lobbies.operator is 'Who earns the operator''s share of its fee.';
comment on column lobbies.provider is 'Its randomness provider.';
comment on column lobbies.pot is 'The sum of its contributions. It stays after the lobby ends.';
comment on column lobbies.held is 'What the hub still holds for it: the pot, then unpaid winnings or refunds.';
comment on column lobbies.key is 'Its key within its game; zero if it has none.';
comment on column lobbies.state_digest is 'The digest of the event at `changed_at`. It names the state that hooks see.';
comment on column lobbies.config is 'Its game''s configuration.';
comment on column lobbies.game_state is 'Its game''s state.';

create table invitees (
  lobby_id bigint not null,
  address address not null,
  primary key (lobby_id, address)
);
comment on table invitees is 'Who may enter each invite-only lobby.';
comment on column invitees.lobby_id is 'The lobby.';
comment on column invitees.address is 'An invited account.';

create table contributions (
  lobby_id bigint not null,
  position bigint not null,
  block_number bigint not null,
  contributed_at bigint not null,
  contribution_id integer not null,
  participant address not null,
  amount uint not null,
  cumulative_pot uint not null,
  position_id hex not null,
  transaction_hash hex not null,
  primary key (lobby_id, contribution_id)
);
comment on table contributions is 'The ledger: one row for each entry.';
comment on column contributions.lobby_id is 'The lobby.';
comment on column contributions.position is 'Its event.';
comment on column contributions.block_number is 'Its block.';
comment on column contributions.contributed_at is 'Its time, in Unix seconds.';
comment on column contributions.contribution_id is 'Its number within the lobby, dense from 0.';
comment on column contributions.participant is 'Who staked.';
comment on column contributions.amount is 'The stake.';
comment on column contributions.cumulative_pot is 'The pot with this stake in it.';
comment on column contributions.position_id is 'The position that the game booked it to, such as a seat.';
comment on column contributions.transaction_hash is 'Its transaction.';

create table participants (
  lobby_id bigint not null,
  position bigint not null,
  index integer not null,
  contribution_count integer not null,
  refunded boolean not null,
  address address not null,
  total_stake uint not null,
  primary key (lobby_id, index)
);
create unique index participants_address on participants (address, lobby_id);
comment on table participants is 'Each account''s totals in each lobby.';
comment on column participants.lobby_id is 'The lobby.';
comment on column participants.position is 'The last event that changed this row.';
comment on column participants.index is 'Its number in order of first entry, from 0.';
comment on column participants.contribution_count is 'How many times it has entered.';
comment on column participants.refunded is 'Whether its stake went back after a cancel.';
comment on column participants.address is 'The account.';
comment on column participants.total_stake is 'The sum of its contributions.';

create table steps (
  lobby_id bigint not null,
  position bigint not null,
  block_number bigint not null,
  timestamp bigint not null,
  step integer not null,
  kind text not null,
  phase text not null,
  actor address,
  liveness_action text,
  data hex not null,
  game_state hex not null,
  recipients text[] not null,
  transaction_hash hex not null,
  primary key (lobby_id, step)
);
comment on table steps is 'Each start, action and delivery of randomness.';
comment on column steps.lobby_id is 'The lobby.';
comment on column steps.position is 'Its event.';
comment on column steps.block_number is 'Its block.';
comment on column steps.timestamp is 'Its time, in Unix seconds.';
comment on column steps.step is 'The lobby''s `step` after it, from 1.';
comment on column steps.kind is 'START, ACTION or RANDOMNESS.';
comment on column steps.phase is 'The phase that it led to.';
comment on column steps.actor is 'Who called the hub. Null for randomness.';
comment on column steps.liveness_action is 'SKIP, FORFEIT, RESIGN or ADVANCE, if its data is one of those.';
comment on column steps.data is 'The action''s data, or the randomness.';
comment on column steps.game_state is 'The game''s state after it.';
comment on column steps.recipients is 'The recipients that the game named, in lower case.';
comment on column steps.transaction_hash is 'Its transaction.';

create table randomness_requests (
  lobby_id bigint not null,
  position bigint not null,
  block_number bigint not null,
  requested_at bigint not null,
  step integer not null,
  request_id uint not null,
  transaction_hash hex not null,
  primary key (lobby_id, step)
);
comment on table randomness_requests is 'Each request for randomness. Its answer is the lobby''s next row in `steps`.';
comment on column randomness_requests.lobby_id is 'The lobby.';
comment on column randomness_requests.position is 'Its event.';
comment on column randomness_requests.block_number is 'Its block.';
comment on column randomness_requests.requested_at is 'Its time, in Unix seconds.';
comment on column randomness_requests.step is 'The step that asked.';
comment on column randomness_requests.request_id is 'Its id at the lobby''s provider.';
comment on column randomness_requests.transaction_hash is 'Its transaction.';

create table settlements (
  lobby_id bigint primary key,
  position bigint not null,
  block_number bigint not null,
  resolved_at bigint not null,
  mode text not null,
  winner address,
  fee uint not null,
  distributable uint not null,
  developer address not null,
  developer_fee uint not null,
  reserve address not null,
  reserve_fee uint not null,
  operator address not null,
  operator_fee uint not null,
  team address not null,
  team_fee uint not null,
  transaction_hash hex not null
);
comment on table settlements is 'How each resolved lobby''s pot was divided. What is still unpaid is `lobbies.held`.';
comment on column settlements.lobby_id is 'The lobby.';
comment on column settlements.position is 'Its event.';
comment on column settlements.block_number is 'Its block.';
comment on column settlements.resolved_at is 'Its time, in Unix seconds.';
comment on column settlements.mode is 'IMMEDIATE for one winner, or CLAIMABLE.';
comment on column settlements.winner is 'The one winner. Null if it is claimable.';
comment on column settlements.fee is 'The hub''s fee.';
comment on column settlements.distributable is 'The pot less the fee.';
comment on column settlements.developer is 'Who earned the developer''s share.';
comment on column settlements.developer_fee is 'The developer''s share of the fee.';
comment on column settlements.reserve is 'Who earned the bonus reserve''s share.';
comment on column settlements.reserve_fee is 'The bonus reserve''s share of the fee.';
comment on column settlements.operator is 'Who earned the operator''s share.';
comment on column settlements.operator_fee is 'The operator''s share of the fee.';
comment on column settlements.team is 'Who earned the team''s share.';
comment on column settlements.team_fee is 'The team''s share of the fee, with the dust.';
comment on column settlements.transaction_hash is 'Its transaction.';

create table claims (
  lobby_id bigint not null,
  position bigint not null,
  block_number bigint not null,
  claimed_at bigint not null,
  claim_id hex,
  recipient address not null,
  amount uint not null,
  transaction_hash hex not null,
  primary key (lobby_id, position)
);
create index claims_id on claims (lobby_id, claim_id);
comment on table claims is 'Winnings paid after their lobby resolved: claims, and parked payouts.';
comment on column claims.lobby_id is 'The lobby.';
comment on column claims.position is 'Its event.';
comment on column claims.block_number is 'Its block.';
comment on column claims.claimed_at is 'Its time, in Unix seconds.';
comment on column claims.claim_id is 'The game''s id for the claim. Null for a parked payout.';
comment on column claims.recipient is 'Who was paid.';
comment on column claims.amount is 'What was paid.';
comment on column claims.transaction_hash is 'Its transaction.';

create table refunds (
  lobby_id bigint not null,
  position bigint not null,
  block_number bigint not null,
  refunded_at bigint not null,
  participant address not null,
  amount uint not null,
  transaction_hash hex not null,
  primary key (lobby_id, position)
);
comment on table refunds is 'Stakes returned from cancelled lobbies.';
comment on column refunds.lobby_id is 'The lobby.';
comment on column refunds.position is 'Its event.';
comment on column refunds.block_number is 'Its block.';
comment on column refunds.refunded_at is 'Its time, in Unix seconds.';
comment on column refunds.participant is 'Who was repaid.';
comment on column refunds.amount is 'Their whole stake.';
comment on column refunds.transaction_hash is 'Its transaction.';

create table listings (
  position bigint primary key,
  allowed boolean not null,
  kind text not null,
  address address not null,
  developer address
);
create index listings_address on listings (kind, address, position);
comment on table listings is 'Each time that the owner listed or delisted a game or token. The last row for one holds.';
comment on column listings.position is 'Its event.';
comment on column listings.allowed is 'Whether new lobbies may use it.';
comment on column listings.kind is 'GAME or TOKEN.';
comment on column listings.address is 'The game or token.';
comment on column listings.developer is 'A game''s developer, if it has one.';

create table fee_withdrawals (
  position bigint primary key,
  block_number bigint not null,
  withdrawn_at bigint not null,
  token address not null,
  party address not null,
  recipient address not null,
  amount uint not null,
  transaction_hash hex not null
);
comment on table fee_withdrawals is 'Accrued fees that left the hub.';
comment on column fee_withdrawals.position is 'Its event.';
comment on column fee_withdrawals.block_number is 'Its block.';
comment on column fee_withdrawals.withdrawn_at is 'Its time, in Unix seconds.';
comment on column fee_withdrawals.token is 'The token.';
comment on column fee_withdrawals.party is 'Who had earned them.';
comment on column fee_withdrawals.recipient is 'Where they went.';
comment on column fee_withdrawals.amount is 'How much.';
comment on column fee_withdrawals.transaction_hash is 'Its transaction.';

-- Observations: what only a call can tell

create table games (
  address address primary key,
  position bigint not null,
  rules_id text,
  rules_version integer,
  has_liveness boolean not null
);
comment on table games is 'What each listed game says of itself. A game with no row has not been asked yet.';
comment on column games.address is 'The game contract.';
comment on column games.position is 'The listing that this answer follows.';
comment on column games.rules_id is 'The id from its `rules()`, if it has one.';
comment on column games.rules_version is 'The version from its `rules()`, if it has one.';
comment on column games.has_liveness is 'Whether it follows the liveness standard.';

create table tokens (
  address address primary key,
  position bigint not null,
  symbol text,
  decimals integer
);
comment on table tokens is 'What each listed token says of itself. A token with no row has not been asked yet.';
comment on column tokens.address is 'The token contract.';
comment on column tokens.position is 'The listing that this answer follows.';
comment on column tokens.symbol is 'What can be shown of its symbol, up to 64 characters.';
comment on column tokens.decimals is 'Its decimals, if it reports them.';

create table observations (
  lobby_id bigint primary key,
  pending boolean not null,
  state_digest hex not null,
  problem text
);
create index observations_pending on observations (lobby_id) where pending;
comment on table observations is 'The lobbies that are live or hold claimable winnings, and whether their game has been asked.';
comment on column observations.lobby_id is 'The lobby.';
comment on column observations.pending is 'True while its `waits` and `claim_quotes` are missing or about an older state.';
comment on column observations.state_digest is 'The state to ask about: `lobbies.state_digest`.';
comment on column observations.problem is 'Why the game''s answer could not be used, if it could not.';

create table waits (
  lobby_id bigint not null references observations on delete cascade,
  index integer not null,
  kind text not null,
  actor address,
  subject hex not null,
  due_at uint,
  forfeit_at uint,
  primary key (lobby_id, index)
);
create index waits_deadline on waits (least(due_at, forfeit_at));
comment on table waits is 'What each live lobby waits for. Current only where `observations.pending` is false.';
comment on column waits.lobby_id is 'The lobby.';
comment on column waits.index is 'Its place in the game''s answer, from 0.';
comment on column waits.kind is 'PLAYER_ACTION, PLAYER_REVEAL, TIMED_ADVANCE, CHALLENGE_WINDOW or UNKNOWN.';
comment on column waits.actor is 'Who owes the step. Null if nobody personally does.';
comment on column waits.subject is 'What a SKIP or ADVANCE names.';
comment on column waits.due_at is 'After this Unix time anyone may SKIP or ADVANCE. Null: never.';
comment on column waits.forfeit_at is 'After this Unix time anyone may FORFEIT the actor. Null: never.';

create table claim_quotes (
  lobby_id bigint not null references observations on delete cascade,
  claim_id hex not null,
  recipient address not null,
  amount uint not null,
  primary key (lobby_id, claim_id)
);
comment on table claim_quotes is 'The game''s quotes for a lobby that holds claimable winnings. Those paid are in `claims` too.';
comment on column claim_quotes.lobby_id is 'The lobby.';
comment on column claim_quotes.claim_id is 'The id to claim with.';
comment on column claim_quotes.recipient is 'Who would be paid.';
comment on column claim_quotes.amount is 'What would be paid.';

-- Replay

create table replays (
  lobby_id bigint primary key,
  position bigint not null,
  status text not null,
  engine_build text
);
create index replays_position on replays (position);
comment on table replays is 'The replay''s verdict on each lobby. It is current where `position` has reached `lobbies.position`.';
comment on column replays.lobby_id is 'The lobby.';
comment on column replays.position is 'The last of its events that was checked.';
comment on column replays.status is 'VERIFIED, DIVERGED or NO_ENGINE.';
comment on column replays.engine_build is 'The engine that checked it, as `rules@version+build`.';

create table replay_divergences (
  position bigint not null,
  lobby_id bigint not null,
  seq bigint not null,
  block_number bigint not null,
  step integer not null,
  kind text not null,
  event text not null,
  engine_build text,
  engine_value jsonb not null,
  chain_value jsonb not null,
  diff jsonb not null,
  transaction_hash hex not null,
  primary key (position, kind)
);
create index replay_divergences_lobby on replay_divergences (lobby_id, position, kind);
comment on table replay_divergences is 'Each place where the chain and the replay disagree.';
comment on column replay_divergences.position is 'Its event.';
comment on column replay_divergences.lobby_id is 'The lobby.';
comment on column replay_divergences.seq is 'The hub''s number for its event.';
comment on column replay_divergences.block_number is 'Its block.';
comment on column replay_divergences.step is 'The lobby''s `step` after the event.';
comment on column replay_divergences.kind is 'STATE, PHASE, RECIPIENTS, CLAIM, REJECTED, FOLD, SETTLEMENT, LEDGER or ENGINE_ERROR.';
comment on column replay_divergences.event is 'Its event''s name.';
comment on column replay_divergences.engine_build is 'The engine, as `rules@version+build`. Null if the game has none.';
comment on column replay_divergences.engine_value is 'What the replay expected.';
comment on column replay_divergences.chain_value is 'What the chain did.';
comment on column replay_divergences.diff is 'The fields that differ: a list of {path, engine, chain}.';
comment on column replay_divergences.transaction_hash is 'Its transaction.';

-- The keeper's record. A rebuild leaves it alone.

create table duties (
  id text primary key,
  lobby_id bigint not null,
  kind text not null,
  status text not null,
  attempts integer not null,
  reason text,
  player address,
  transaction_hash hex,
  gas_used bigint not null,
  retry_at timestamptz not null,
  updated_at timestamptz not null
);
create index duties_lobby on duties (lobby_id);
comment on table duties is 'Each duty that the keeper has tried, with its last result.';
comment on column duties.id is 'The lobby, the state and what was due.';
comment on column duties.lobby_id is 'The lobby.';
comment on column duties.kind is 'The call that was last tried, such as `forfeit` or `refund`.';
comment on column duties.status is 'DONE; REFUSED by the simulation, at no cost; or FAILED.';
comment on column duties.attempts is 'Tries in a row that were not done. Each doubles the wait for the next.';
comment on column duties.reason is 'Why it was refused or failed.';
comment on column duties.player is 'Whom it skipped, forfeited or paid.';
comment on column duties.transaction_hash is 'Its last transaction.';
comment on column duties.gas_used is 'The gas of all its transactions.';
comment on column duties.retry_at is 'When it may be tried again, if it is still due.';
comment on column duties.updated_at is 'The time of its last try.';
