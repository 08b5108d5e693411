-- The live replay of committed transcripts

create table runs (
  lobby_id bigint not null,
  seat integer not null,
  position bigint not null,
  player address not null,
  packets integer not null,
  fold hex not null,
  result hex not null,
  run jsonb not null,
  score bigint not null,
  ending text,
  preview_due bigint,
  previewed bigint,
  previewed_at timestamptz,
  preview_problem text,
  turn_at timestamptz not null default now(),
  primary key (lobby_id, seat)
);
create index runs_unpreviewed on runs (turn_at) where preview_due is not null and preview_due is distinct from previewed;
comment on table runs is 'Each seat of a transcript game, as its engine has run it so far. A seat has a row from the opening randomness.';
comment on column runs.lobby_id is 'The lobby.';
comment on column runs.seat is 'The seat, from 0.';
comment on column runs.position is 'The last event that changed it.';
comment on column runs.player is 'Who sits there.';
comment on column runs.packets is 'How many of its packets have been run. None is run after the run has ended.';
comment on column runs.fold is 'The hash of its transcript so far, refolded from its root.';
comment on column runs.result is 'The run, packed as the contract would store it.';
comment on column runs.run is 'The run, decoded. It holds raw ids, and large numbers as decimal strings.';
comment on column runs.score is 'What it would score if it were settled now.';
comment on column runs.ending is 'Why the run has ended, in the game''s own word. Null while it has not.';
comment on column runs.preview_due is 'The last event that calls for a preview. Null if none does, as after a settlement that agrees.';
comment on column runs.previewed is 'The `preview_due` that the contract last answered for.';
comment on column runs.previewed_at is 'When a preview of it was last tried.';
comment on column runs.preview_problem is 'Why that try compared nothing, if it did not.';
comment on column runs.turn_at is 'Its place in the queue for previews: when its lobby last had a turn, or else when it was written.';

create table run_events (
  lobby_id bigint not null,
  position bigint not null,
  index integer not null,
  seat integer not null,
  packet integer not null,
  instruction integer,
  kind text not null,
  fields jsonb not null,
  primary key (lobby_id, position, index)
);
comment on table run_events is 'What happened in the runs of transcript games, by their engines.';
comment on column run_events.lobby_id is 'The lobby.';
comment on column run_events.position is 'The event that brought its packet''s randomness.';
comment on column run_events.index is 'Its place among all that this randomness led to, from 0.';
comment on column run_events.seat is 'The seat, from 0.';
comment on column run_events.packet is 'The seat''s packet, from 0.';
comment on column run_events.instruction is 'The packet''s instruction, from 0. Null for a malformed packet.';
comment on column run_events.kind is 'What happened, in the game''s own word.';
comment on column run_events.fields is 'Its details: raw ids and numbers, and no names.';

alter table replay_divergences
  add column seat integer, add column packet integer, add column instruction integer,
  add column opcode integer, add column operand integer;
comment on column replay_divergences.kind is 'STATE, PHASE, RECIPIENTS, CLAIM, REJECTED, FOLD, SETTLEMENT, LEDGER, ENGINE_ERROR or PREVIEW.';
comment on column replay_divergences.seat is 'In a transcript game, the seat whose run or fold differs, from 0.';
comment on column replay_divergences.packet is 'The first of its packets that differs, from 0. Null if that is not known, or if the runs begin differently.';
comment on column replay_divergences.instruction is 'The first instruction of that packet that differs, from 0. Null if no one instruction is known to.';
comment on column replay_divergences.opcode is 'That instruction''s opcode.';
comment on column replay_divergences.operand is 'That instruction''s operand.';
