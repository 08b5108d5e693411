alter table chain
  add column tournaments address,
  add column tournaments_listing_seq bigint,
  add column tournaments_listing_digest hex,
  add column tournaments_count bigint not null default 0,
  add column tournaments_digest hex;
comment on column chain.tournaments is 'The hub''s tournaments contract. Null until ingest finds its listing.';
comment on column chain.tournaments_listing_seq is 'The `seq` of the hub''s event that listed that contract''s draw.';
comment on column chain.tournaments_listing_digest is 'That event''s digest.';
comment on column chain.tournaments_count is 'How many of `events` are that contract''s. The rest are the hub''s.';
comment on column chain.tournaments_digest is 'The verified digest of that contract''s log. Null until ingest has read some of that log, or seen it empty.';

alter table events
  add column tournament_id bigint,
  add column hub_event_count bigint;
create index events_tournament on events (tournament_id, position) where tournament_id is not null;
create index events_of_tournaments on events (position) where hub_event_count is not null;
comment on column events.lobby_id is 'The lobby that it is about. Null for governance, fee and tournament events.';
comment on column events.tournament_id is 'The tournament that it is about. Null for the hub''s events, and for `CreationSet`.';
comment on column events.hub_event_count is 'For an event of the tournaments contract, how many events the hub had logged before it. Null for the hub''s own.';
