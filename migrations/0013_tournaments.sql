-- The read models of tournaments and profiles. The projection writes them, with its cursor.

create table tournaments (
  id bigint not null,
  position bigint not null,
  block_number bigint not null,
  creator address not null,
  created_at bigint not null,
  transaction_hash hex not null,
  game address not null,
  token address not null,
  entry_fee uint not null,
  match_stake uint not null,
  size integer not null,
  min_players integer not null,
  closes_at bigint not null,
  show_up_seconds integer not null,
  match_seconds integer not null,
  prize_bps integer[] not null,
  config hex not null,
  status text not null,
  player_count integer not null,
  pool uint not null,
  held uint not null,
  escrowed integer not null,
  round integer not null,
  progress_at bigint not null,
  draw_lobby_id bigint,
  randomness hex,
  winner address,
  call_off_reason text,
  ended_at bigint,
  primary key (id)
);
create index tournaments_position on tournaments (position);
create index tournaments_status on tournaments (status, id);
create index tournaments_game on tournaments (game, id);
create index tournaments_token on tournaments (token, id);
create index tournaments_creator on tournaments (creator, id);
create index tournaments_winner on tournaments (winner, id) where winner is not null;
create index tournaments_draw on tournaments (draw_lobby_id) where draw_lobby_id is not null;
create index tournaments_unfinished on tournaments (id) where ended_at is null or held > 0 or escrowed > 0;
comment on table tournaments is 'Each tournament as it is now.';
comment on column tournaments.id is 'Its id, from 1.';
comment on column tournaments.position is 'Its last event.';
comment on column tournaments.block_number is 'The block of its last event.';
comment on column tournaments.creator is 'Who created it.';
comment on column tournaments.created_at is 'When it was created, in Unix seconds.';
comment on column tournaments.transaction_hash is 'The transaction that created it.';
comment on column tournaments.game is 'The game of its matches.';
comment on column tournaments.token is 'The token of its entry fee, prizes and stakes.';
comment on column tournaments.entry_fee is 'What each player pays to join.';
comment on column tournaments.match_stake is 'What each player stakes in each match.';
comment on column tournaments.size is 'The most players.';
comment on column tournaments.min_players is 'The fewest players with whom it starts.';
comment on column tournaments.closes_at is 'When entry closes, in Unix seconds.';
comment on column tournaments.show_up_seconds is 'How long after a match''s lobby opens its players may enter it.';
comment on column tournaments.match_seconds is 'How long after that the match may last.';
comment on column tournaments.prize_bps is 'Each place''s share of the pool in basis points, from the first.';
comment on column tournaments.config is 'The config of every match''s lobby.';
comment on column tournaments.status is 'OPEN, DRAWING, PLAYING, FINISHED or CALLED_OFF.';
comment on column tournaments.player_count is 'How many have joined.';
comment on column tournaments.pool is 'The sum of their entry fees.';
comment on column tournaments.held is 'What the contract still holds for it: the pool while it is live, then unpaid prizes or refunds.';
comment on column tournaments.escrowed is 'How many of its profiles are still in escrow.';
comment on column tournaments.round is 'Its latest round, from 1. 0 until it is seeded.';
comment on column tournaments.progress_at is 'The close of entry, and from the start the time of its last start, seeding, opening or result, in Unix seconds.';
comment on column tournaments.draw_lobby_id is 'The lobby that draws its randomness. Null until it starts.';
comment on column tournaments.randomness is 'What seeded it. Null until then.';
comment on column tournaments.winner is 'Who came first. Null unless it is finished.';
comment on column tournaments.call_off_reason is 'UNFILLED, NO_RANDOMNESS or STALLED. Null unless it was called off.';
comment on column tournaments.ended_at is 'When it finished or was called off, in Unix seconds.';

create table tournament_entrants (
  tournament_id bigint not null,
  entry integer not null,
  position bigint not null,
  block_number bigint not null,
  player address not null,
  profile_id bigint not null,
  joined_at bigint not null,
  seed integer,
  out_in_round integer,
  was_absent boolean not null,
  place integer,
  award uint not null,
  paid_to address,
  is_home boolean not null,
  primary key (tournament_id, entry)
);
create index tournament_entrants_player on tournament_entrants (player, tournament_id);
create index tournament_entrants_profile on tournament_entrants (profile_id, tournament_id);
comment on table tournament_entrants is 'Each player in each tournament, with their standing.';
comment on column tournament_entrants.tournament_id is 'The tournament.';
comment on column tournament_entrants.entry is 'Their place in the order of joining, from 0.';
comment on column tournament_entrants.position is 'The last event that changed it.';
comment on column tournament_entrants.block_number is 'That event''s block.';
comment on column tournament_entrants.player is 'The player.';
comment on column tournament_entrants.profile_id is 'Their profile.';
comment on column tournament_entrants.joined_at is 'When they joined, in Unix seconds.';
comment on column tournament_entrants.seed is 'Their seed, where 0 is the best. Null until the seeding.';
comment on column tournament_entrants.out_in_round is 'The round in which they went out, if they have.';
comment on column tournament_entrants.was_absent is 'Whether they went out by not turning up.';
comment on column tournament_entrants.place is 'Their place, from 1. Null unless the tournament is finished.';
comment on column tournament_entrants.award is 'Their prize or refund, paid or not. 0 until the end.';
comment on column tournament_entrants.paid_to is 'Where it was sent. Null until it is paid.';
comment on column tournament_entrants.is_home is 'Whether their profile has been returned.';

create table tournament_matches (
  tournament_id bigint not null,
  round integer not null,
  index integer not null,
  position bigint not null,
  block_number bigint not null,
  first address,
  second address,
  attempts integer not null,
  lobby_id bigint,
  is_decided boolean not null,
  advancing address,
  primary key (tournament_id, round, index)
);
comment on table tournament_matches is 'Each match of each round that has been paired. A bye is decided from the start, and has no lobby.';
comment on column tournament_matches.tournament_id is 'The tournament.';
comment on column tournament_matches.round is 'Its round, from 1.';
comment on column tournament_matches.index is 'Its place in the round, from 0.';
comment on column tournament_matches.position is 'The last event that changed it.';
comment on column tournament_matches.block_number is 'That event''s block.';
comment on column tournament_matches.first is 'The player in slot `index`. Null if that is empty.';
comment on column tournament_matches.second is 'The player in the opposite slot. Null if that is empty.';
comment on column tournament_matches.attempts is 'How many lobbies it has had.';
comment on column tournament_matches.lobby_id is 'The lobby whose result is awaited, if any.';
comment on column tournament_matches.is_decided is 'Whether it is over.';
comment on column tournament_matches.advancing is 'Who went on. Null until it is decided, or if nobody did.';

create table tournament_lobbies (
  lobby_id bigint not null,
  tournament_id bigint not null,
  position bigint not null,
  block_number bigint not null,
  round integer not null,
  index integer not null,
  attempt integer not null,
  opened_at bigint not null,
  enter_by bigint not null,
  end_by bigint not null,
  result text not null,
  recorded_at bigint,
  primary key (lobby_id)
);
create index tournament_lobbies_match on tournament_lobbies (tournament_id, round, index, attempt);
comment on table tournament_lobbies is 'Each attempt at a match.';
comment on column tournament_lobbies.lobby_id is 'Its lobby on the hub.';
comment on column tournament_lobbies.tournament_id is 'The tournament.';
comment on column tournament_lobbies.position is 'The last event that changed it.';
comment on column tournament_lobbies.block_number is 'That event''s block.';
comment on column tournament_lobbies.round is 'Its match''s round, from 1.';
comment on column tournament_lobbies.index is 'Its match''s place in the round, from 0.';
comment on column tournament_lobbies.attempt is 'How many lobbies the match had before.';
comment on column tournament_lobbies.opened_at is 'When it opened, in Unix seconds.';
comment on column tournament_lobbies.enter_by is 'The last second in which an entry counts.';
comment on column tournament_lobbies.end_by is 'The last second before it may be timed out.';
comment on column tournament_lobbies.result is 'PENDING, FIRST_WON, SECOND_WON, DRAWN, FIRST_ABSENT, SECOND_ABSENT, BOTH_ABSENT, CANCELLED or TIMED_OUT.';
comment on column tournament_lobbies.recorded_at is 'When its result was recorded, in Unix seconds.';

create table profile_changes (
  position bigint not null,
  block_number bigint not null,
  profile_id bigint not null,
  tournament_id bigint not null,
  kind text not null,
  lobby_id bigint,
  wins integer not null,
  draws integer not null,
  losses integer not null,
  tournaments integer not null,
  timestamp bigint not null,
  transaction_hash hex not null,
  primary key (position)
);
create index profile_changes_profile on profile_changes (profile_id, position);
create index profile_changes_tournament on profile_changes (tournament_id);
comment on table profile_changes is 'Each event in each profile''s history, with its whole record after it.';
comment on column profile_changes.position is 'The event.';
comment on column profile_changes.block_number is 'Its block.';
comment on column profile_changes.profile_id is 'The profile.';
comment on column profile_changes.tournament_id is 'The tournament.';
comment on column profile_changes.kind is 'JOINED, SEEDED, WON, DREW, LOST or RETURNED.';
comment on column profile_changes.lobby_id is 'The lobby of a win, draw or loss.';
comment on column profile_changes.wins is 'Its wins so far, with walkovers.';
comment on column profile_changes.draws is 'Its drawn lobbies so far.';
comment on column profile_changes.losses is 'Its losses so far, with absences.';
comment on column profile_changes.tournaments is 'How many tournaments it has been seeded in so far.';
comment on column profile_changes.timestamp is 'Its block''s time, in Unix seconds.';
comment on column profile_changes.transaction_hash is 'Its transaction.';

create table profiles (
  id bigint not null,
  position bigint not null,
  block_number bigint not null,
  player address not null,
  game address not null,
  created_at bigint not null,
  wins integer not null,
  draws integer not null,
  losses integer not null,
  tournaments integer not null,
  held_by bigint,
  primary key (id)
);
create index profiles_player on profiles (player, id);
create index profiles_game on profiles (game, id);
create index profiles_wins on profiles (wins, id);
create index profiles_game_wins on profiles (game, wins, id);
comment on table profiles is 'Each player''s record in each game, as it is now.';
comment on column profiles.id is 'Its ERC-721 token id, from 1.';
comment on column profiles.position is 'The last event that changed it.';
comment on column profiles.block_number is 'That event''s block.';
comment on column profiles.player is 'Whose it is.';
comment on column profiles.game is 'Its game.';
comment on column profiles.created_at is 'When it was minted, in Unix seconds.';
comment on column profiles.wins is 'Its wins, with walkovers.';
comment on column profiles.draws is 'Its drawn lobbies.';
comment on column profiles.losses is 'Its losses, with absences.';
comment on column profiles.tournaments is 'How many tournaments it has been seeded in.';
comment on column profiles.held_by is 'The tournament that has it in escrow. Null while it is home.';

-- A record spans tournaments, so a fold of one asks the log what each profile brought to it. These bytes are its id.

create index events_record on events (substring(data from 161 for 32), position) where name = 'RecordChanged';

alter table cursors add column refold_tournaments_from bigint;
comment on column cursors.refold_tournaments_from is 'During a rebuild, the next tournament to refold. They go before the lobbies.';
