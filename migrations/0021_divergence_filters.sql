create index replay_divergences_kind on replay_divergences (kind, position);
create index replay_divergences_resolved on replay_divergences (position, kind) where resolved_at is not null;
create index replay_divergences_standing on replay_divergences (position, kind) where resolved_at is null;
