-- What each account has staked and won, and the sums that no request should have to add up

create table results (
  lobby_id bigint not null,
  block_number bigint not null,
  resolved_at bigint,
  played integer not null,
  wins integer not null,
  address address not null,
  token address not null,
  game address not null,
  staked uint not null,
  won uint not null,
  at_stake uint not null,
  owed uint not null,
  primary key (lobby_id, address)
);
comment on table results is 'What each lobby means to each account that entered it or won from it.';
comment on column results.lobby_id is 'The lobby.';
comment on column results.block_number is 'The block of the last event that this row counts.';
comment on column results.resolved_at is 'When the lobby resolved, in Unix seconds. Null if it has not.';
comment on column results.played is '1 if the account entered and the lobby has resolved, or else 0.';
comment on column results.wins is '1 if it played, and was named as a recipient or paid a claim, or else 0.';
comment on column results.address is 'The account.';
comment on column results.token is 'The lobby''s token.';
comment on column results.game is 'The lobby''s game contract.';
comment on column results.staked is 'Its stake, once the lobby has resolved.';
comment on column results.won is 'The winnings that it has been paid.';
comment on column results.at_stake is 'Its stake, until the lobby ends.';
comment on column results.owed is 'Its unpaid refund or parked payout. Unpaid claims are in `claim_quotes`.';

create table player_totals (
  lobby_count integer not null,
  played integer not null,
  wins integer not null,
  address address not null,
  token address not null,
  staked uint not null,
  won uint not null,
  at_stake uint not null,
  owed uint not null,
  primary key (address, token)
);
comment on table player_totals is 'The sum of each account''s `results` in each token.';
comment on column player_totals.lobby_count is 'How many results it sums.';
comment on column player_totals.played is 'How many resolved lobbies it had entered.';
comment on column player_totals.wins is 'In how many of them it was a recipient.';
comment on column player_totals.address is 'The account.';
comment on column player_totals.token is 'The token.';
comment on column player_totals.staked is 'What it staked in them.';
comment on column player_totals.won is 'The winnings that it has been paid.';
comment on column player_totals.at_stake is 'What it has staked in lobbies that have not ended.';
comment on column player_totals.owed is 'Its unpaid refunds and parked payouts.';

-- A result is on eight boards, each with four indexes. So addresses here are `hex`: `address` is far slower to compare.
create table standings (
  starts_at bigint not null,
  lobby_count integer not null,
  played integer not null,
  wins integer not null,
  period text collate "C" not null,
  token hex not null,
  game hex not null,
  address hex not null,
  staked uint not null,
  won uint not null,
  net numeric not null generated always as (won - staked) stored,
  primary key (starts_at, period, token, game, address)
);
comment on table standings is 'The leaderboards: the sum of each account''s `results` by token, game and period of resolution.';
comment on column standings.starts_at is 'The start of the period, in Unix seconds. 0 for ALL_TIME.';
comment on column standings.lobby_count is 'How many results it sums: those in which it played or was paid.';
comment on column standings.played is 'How many of those lobbies it had entered.';
comment on column standings.wins is 'In how many of them it was a recipient.';
comment on column standings.period is 'DAY, WEEK (from Monday) or MONTH, in UTC; or ALL_TIME.';
comment on column standings.token is 'The token, in lower case.';
comment on column standings.game is 'The game contract, in lower case; or ALL, for all games together.';
comment on column standings.address is 'The account, in lower case.';
comment on column standings.staked is 'What it staked in them.';
comment on column standings.won is 'What it has been paid from them, whenever that was.';
comment on column standings.net is '`won` less `staked`.';

create table daily_totals (
  day bigint not null,
  lobby_count integer not null,
  token hex not null,
  game hex not null,
  volume uint not null,
  fees uint not null,
  primary key (game, day, token)
);
comment on table daily_totals is 'The lobbies that resolved on each UTC day, by token and game.';
comment on column daily_totals.day is 'The start of the day, in Unix seconds.';
comment on column daily_totals.lobby_count is 'How many there are.';
comment on column daily_totals.token is 'The token, in lower case.';
comment on column daily_totals.game is 'The game contract, in lower case; or ALL, for all games together.';
comment on column daily_totals.volume is 'The sum of their pots.';
comment on column daily_totals.fees is 'The sum of their fees.';

create index events_cancel on events (lobby_id) where name = 'LobbyCancelled';
create index claims_paid_to on claims (lobby_id, recipient);
create index settlements_time on settlements (resolved_at, block_number);
create index claim_quotes_owed_to on claim_quotes (recipient, lobby_id, claim_id);
create index waits_owed_by on waits (actor, lobby_id);

create function periods_of(moment bigint) returns table (period text, starts_at bigint) language sql stable as $$
  values
    ('DAY', moment - moment % 86400),
    ('WEEK', moment - (moment + 3 * 86400) % (7 * 86400)),
    ('MONTH', date_part('epoch', date_trunc('month', to_timestamp(moment) at time zone 'UTC'))::bigint),
    ('ALL_TIME', 0)
$$;
comment on function periods_of is 'The four periods that a Unix time is in.';

-- PostgreSQL inlines it, so a caller's condition on `address` reaches each index: one account costs the same in any crowd.
create function results_of(wanted bigint) returns setof results language sql stable as $$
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
    (resolved_at is not null and entry_position is not null)::integer,
    (resolved_at is not null and entry_position is not null and is_recipient)::integer,
    account::address, lobby.token, lobby.game,
    (case when resolved_at is not null then stake else 0 end)::uint,
    (claimed + case when account = winner then distributable - held else 0 end)::uint,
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
  ) as facts
  where lobby.id = wanted
$$;
comment on function results_of is 'The rows that `results` holds for a lobby, from the tables that the log is folded into.';

-- A filled database has its sums at once, with no rebuild.

insert into results select result.* from lobbies, results_of(id) as result;

insert into player_totals (address, token, lobby_count, played, wins, staked, won, at_stake, owed)
select address, token, count(*), sum(played), sum(wins), sum(staked), sum(won), sum(at_stake), sum(owed)
from results group by 1, 2;

insert into standings (starts_at, period, token, game, address, lobby_count, played, wins, staked, won)
select starts_at, period, token::text, board.game, address::text, count(*), sum(played), sum(wins), sum(staked), sum(won)
from results, periods_of(resolved_at), lateral (values (game::text), ('ALL')) as board (game)
where played > 0 or won > 0 group by 1, 2, 3, 4, 5;

insert into daily_totals (game, day, token, lobby_count, volume, fees)
select board.game, resolved_at - resolved_at % 86400, token::text, count(*), sum(pot), sum(fee)
from settlements join lobbies on id = lobby_id, lateral (values (game::text), ('ALL')) as board (game)
group by 1, 2, 3;

create index results_recent on results (address, token, block_number);
create index results_owed on results (address, lobby_id) where owed > 0;
-- The best come first and ties go by address. Negated, both run one way, so a cursor is one comparison of rows.
create index standings_net on standings (starts_at, period, token, game, (-net), address);
create index standings_wins on standings (starts_at, period, token, game, (-wins), address);
create index standings_staked on standings (starts_at, period, token, game, (-staked), address);
create index daily_totals_token on daily_totals (game, token, day);
-- These hold a row only inside the transaction that empties it, and then deletes it.
create index player_totals_empty on player_totals (lobby_count) where lobby_count = 0;
create index standings_empty on standings (lobby_count) where lobby_count = 0;
create index daily_totals_empty on daily_totals (lobby_count) where lobby_count = 0;
