-- The dealer and the House send through the keeper's journal, each with a key of its own.

alter table keeper_keys add column role text not null default 'KEEPER';
comment on column keeper_keys.role is 'KEEPER, DEALER or HOUSE. A key has one role for good, and only a keeper''s counts against the budgets.';

create table agent_tables (
  address address not null,
  lobby_id bigint not null,
  role text not null,
  game address not null,
  token address not null,
  status text not null,
  stake uint not null,
  reason text,
  updated_at timestamptz not null default now(),
  primary key (address, lobby_id)
);
create index agent_tables_open on agent_tables (address, token) where status in ('JOINING', 'PLAYING');
comment on table agent_tables is 'Each PushFlip table that a dealer or the House has taken or left. Its limits count the JOINING and PLAYING ones. A rebuild leaves it alone.';
comment on column agent_tables.address is 'The key of the dealer or the House.';
comment on column agent_tables.lobby_id is 'The lobby.';
comment on column agent_tables.role is 'DEALER or HOUSE.';
comment on column agent_tables.game is 'The lobby''s game.';
comment on column agent_tables.token is 'The lobby''s token.';
comment on column agent_tables.status is 'JOINING: its stake is set aside, before anything is signed. PLAYING: it is staked. ENDED: the lobby has ended. LEFT: it is not staked.';
comment on column agent_tables.stake is 'The bond, or the House''s stake. 0 if none was ever set aside.';
comment on column agent_tables.reason is 'Why it was LEFT.';
comment on column agent_tables.updated_at is 'When its status or reason last changed.';
