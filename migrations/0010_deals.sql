-- The deals of PushFlip, and the checks of their proofs and cards

create table deals (
  lobby_id bigint not null,
  number integer not null,
  game address not null,
  seed_position bigint not null,
  seed_hash uint not null,
  binding uint not null,
  entropy_position bigint,
  entropy uint,
  deck_position bigint,
  deck_step integer,
  link uint,
  proof hex,
  statement hex,
  is_valid boolean,
  key_hash hex,
  tried_at timestamptz,
  problem text,
  primary key (lobby_id, number)
);
create index deals_unchecked on deals (tried_at nulls first, deck_position desc) where proof is not null and is_valid is null;
comment on table deals is 'Each deal of PushFlip, from the commit of its seed, with the verdict on its proof.';
comment on column deals.lobby_id is 'The lobby.';
comment on column deals.number is 'Its number in the lobby, from 1.';
comment on column deals.game is 'The lobby''s game contract.';
comment on column deals.seed_position is 'The event that committed its seed.';
comment on column deals.seed_hash is 'The dealer''s commitment to its seed.';
comment on column deals.binding is 'What ties its proof to this chain, hub, lobby and deal, as the replay works it out.';
comment on column deals.entropy_position is 'The event that brought its randomness. Null until then.';
comment on column deals.entropy is 'That randomness, modulo the order of the proof''s field.';
comment on column deals.deck_position is 'The event that committed its deck. Null until then.';
comment on column deals.deck_step is 'The lobby''s `step` after that event.';
comment on column deals.link is 'The dealer''s commitment to the deck, which the first card must hash to.';
comment on column deals.proof is 'The eight words of its Groth16 proof, joined.';
comment on column deals.statement is 'A hash of its game, signals and proof. A verdict is kept only while this stays the same.';
comment on column deals.is_valid is 'Whether its proof holds. Null while it has none, or that has not been checked.';
comment on column deals.key_hash is 'The row of `deck_keys` that it was checked against.';
comment on column deals.tried_at is 'When a check of its proof was last tried.';
comment on column deals.problem is 'Why that try reached no verdict, if it did not.';

create table reveals (
  lobby_id bigint not null,
  deal integer not null,
  index integer not null,
  position bigint not null,
  card integer not null,
  is_valid boolean not null,
  primary key (lobby_id, deal, index)
);
comment on table reveals is 'Each card that a dealer has revealed.';
comment on column reveals.lobby_id is 'The lobby.';
comment on column reveals.deal is 'The `number` of its deal.';
comment on column reveals.index is 'Its place in the deck, from 0.';
comment on column reveals.position is 'Its event.';
comment on column reveals.card is 'The card''s id.';
comment on column reveals.is_valid is 'Whether it hashes to the link before it.';

create table deck_keys (
  hash hex primary key,
  words hex not null,
  is_development boolean not null
);
comment on table deck_keys is 'Each verification key that a game has given, and a proof was checked against. A rebuild leaves it alone.';
comment on column deck_keys.hash is 'The keccak256 of its `words`.';
comment on column deck_keys.words is 'The 24 words of the game''s `verificationKey()`, joined.';
comment on column deck_keys.is_development is 'Whether it is the development key, whose maker could forge a proof.';

comment on column replays.status is 'VERIFIED, DIVERGED or NO_ENGINE; or PENDING while a proof in `deals` is unchecked.';
comment on column replay_divergences.kind is 'STATE, PHASE, RECIPIENTS, CLAIM, REJECTED, FOLD, SETTLEMENT, LEDGER, ENGINE_ERROR, PREVIEW or PROOF.';

-- A dealer, a sponsor and the burn address are paid by claims as players are, and have not played.
--
-- The sums must follow from the log alone, and a game's rules id is learnt by a call. So a dealt table is known by its
-- shape: its config has six words, of which the first names the account that entered at the bond's position, 0x100.
-- Seats have the positions below that, and all of them are among its first 19 entries.
create or replace function results_of(wanted bigint) returns setof results language sql stable as $$
  select lobby.id,
    coalesce(
      case
        when settlement.lobby_id is not null then greatest(settlement.block_number, paid_block)
        else greatest(
          (select block_number from events where position = entry_position),
          (select max(block_number) from events where lobby_id = lobby.id and name = 'LobbyCancelled' and phase = 'CANCELLED')
        )
      end,
      lobby.block_number
    ),
    resolved_at,
    (resolved_at is not null and entry_position is not null and is_player)::integer,
    (resolved_at is not null and entry_position is not null and is_player and is_recipient)::integer,
    account::address, lobby.token, lobby.game,
    (case when resolved_at is not null and is_player then stake else 0 end)::uint,
    (case when is_player then claimed else 0 end + case when account = winner then distributable - held else 0 end)::uint,
    (case when resolved_at is null and phase <> 'CANCELLED' then stake else 0 end)::uint,
    (case when account = winner then held when phase = 'CANCELLED' and held > 0 and not refunded then stake else 0 end)::uint
  from lobbies lobby left join settlements settlement on settlement.lobby_id = lobby.id, lateral (
    select account, max(entry_position) as entry_position, sum(stake) as stake, bool_or(refunded) as refunded,
      bool_or(is_recipient) as is_recipient, sum(claimed) as claimed, max(paid_block) as paid_block
    from (
      select address::citext, position, total_stake::numeric, refunded, false, 0::numeric, null::bigint, true
      from participants where lobby_id = lobby.id
      union all
      select recipient::citext, null, 0, false, amount > 0, case when claim_id is null then 0 else amount end, block_number, true
      from claims where lobby_id = lobby.id
      union all
      select winner::citext, null, 0, false, true, 0, null, true where winner is not null
      union all
      select named::citext, null, 0, false, true, 0, null, false
      from steps, unnest(recipients) as named where lobby_id = lobby.id and step = lobby.step and settlement.mode = 'CLAIMABLE'
    ) as fact (account, entry_position, stake, refunded, is_recipient, claimed, paid_block, has_result)
    group by account having bool_or(has_result)
  ) as facts, lateral (
    select case when settlement.mode = 'CLAIMABLE' and octet_length(lobby.config) = 2 + 6 * 64 then (
      select bool_or(position_id = bond and participant::text = '0x' || substr(lobby.config, 27, 40)) is not true
        or bool_or(position_id < bond and participant = account)
      from contributions, (values ('0x' || lpad('100', 64, '0'))) as positions (bond)
      where lobby_id = lobby.id and contribution_id < 19
    ) else true end as is_player
    offset 0
  ) as part
  where lobby.id = wanted
$$;
comment on column results.played is '1 if the account entered and the lobby has resolved, or else 0. In PushFlip, only a seat has this, `wins`, `staked` and `won`.';
