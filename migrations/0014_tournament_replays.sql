-- What the replay finds in tournaments.

create table tournament_replays (
  tournament_id bigint not null,
  position bigint not null,
  status text not null,
  engine_build text,
  primary key (tournament_id)
);
create index tournament_replays_position on tournament_replays (position);
comment on table tournament_replays is 'The replay''s verdict on each tournament. It is current where `position` has reached `tournaments.position`.';
comment on column tournament_replays.tournament_id is 'The tournament.';
comment on column tournament_replays.position is 'The last of its events that was checked.';
comment on column tournament_replays.status is 'VERIFIED or DIVERGED. A tournament whose row is missing or behind is PENDING.';
comment on column tournament_replays.engine_build is 'Its game''s engine, as `rules@version+build`. Null if it has none, and then no claimable lobby''s winner is checked.';

alter table replay_divergences add column tournament_id bigint;
create index replay_divergences_tournament on replay_divergences (tournament_id, position, kind) where tournament_id is not null;
comment on column replay_divergences.tournament_id is 'The tournament whose contract differs. Null for a lobby''s own divergence.';
comment on column replay_divergences.lobby_id is 'The lobby. For a tournament, the match''s lobby, or else the draw''s, or else 0.';
comment on column replay_divergences.seq is 'Its contract''s number for its event.';
comment on column replay_divergences.step is 'The lobby''s `step` after the event. For a tournament, its round.';
comment on column replay_divergences.kind is 'STATE, PHASE, RECIPIENTS, CLAIM, REJECTED, FOLD, SETTLEMENT, LEDGER, ENGINE_ERROR, PREVIEW or PROOF. For a tournament, PAIRING, RESULT, STANDINGS, PRIZE or PROFILE.';
