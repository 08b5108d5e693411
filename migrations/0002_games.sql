-- Hubs that we did not write

alter table chain add column adapter text, add column gaps text[] not null default '{}';
comment on column chain.adapter is 'The adapter that wrote `events`, as `name+build from block N`. Null for a Potkeeper hub.';
comment on column chain.gaps is 'What the hub does not log: digest, gameState, lobbyKey, positionId, recipients or feeShares.';

alter table observations add column called_state hex;
comment on column observations.called_state is 'The game''s state by a call to the hub, if the hub does not log it.';

-- Divergences that a later engine has cured. A rebuild leaves them alone.

alter table replay_divergences add column resolved_at timestamptz, add column resolved_by text;
comment on column replay_divergences.resolved_at is 'When another engine replayed its event without it. Null while it stands.';
comment on column replay_divergences.resolved_by is 'That engine, as `rules@version+build`.';

comment on column cursors.version is 'The code that wrote its rows. Other code rebuilds them, or, while this ends in ` (upgrading)`, those that it must.';

-- The keeper's report

create table stuck_lobbies (
  lobby_id bigint primary key,
  since timestamptz not null default now(),
  kind text not null,
  reason text not null,
  state_digest hex not null
);
comment on table stuck_lobbies is 'The lobbies that hold money which the keeper can neither move nor pay out.';
comment on column stuck_lobbies.lobby_id is 'The lobby.';
comment on column stuck_lobbies.since is 'When the keeper first found it stuck in this state.';
comment on column stuck_lobbies.kind is 'NO_WAY_ON: no call is known. REFUSED: the calls fail. UNCLAIMABLE: no claim is known.';
comment on column stuck_lobbies.reason is 'Why, in a sentence.';
comment on column stuck_lobbies.state_digest is 'The state that it is stuck in. The row holds while this is `lobbies.state_digest`.';
