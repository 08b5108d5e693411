-- What the API needs of tournaments: the orders of the profiles' leaderboard, and a journal for subscriptions.

create index profiles_by_wins on profiles ((-wins), losses, id);
create index profiles_by_game_wins on profiles (game, (-wins), losses, id);
create index profiles_by_tournaments on profiles ((-tournaments), (-wins), id);
create index profiles_by_game_tournaments on profiles (game, (-tournaments), (-wins), id);

alter table changes add column tournament_ids bigint[];
comment on column changes.tournament_ids is 'The tournaments whose rows were written. Null for any other table.';

alter table takebacks add column tournament_id bigint;
comment on table takebacks is 'Each lobby and tournament that a reorg took something from, as it was before. A rebuild leaves it alone.';
comment on column takebacks.tournament_id is 'The tournament, or the one whose draw or match the lobby was.';
comment on column takebacks.lobby_id is 'The lobby. Null for a tournament''s own events and, with no tournament either, for the listing of a game or a token.';
comment on column takebacks.accounts is 'Whom a lobby had invited, seated, waited for, owed or paid, or who had joined a tournament.';

create function note_tournament_change() returns trigger language plpgsql as $$
declare
  ids bigint[];
  noted bigint;
begin
  if tg_argv[0] = 'id' then
    select array_agg(id) into ids from written;
  else
    select array_agg(distinct tournament_id) into ids from written;
  end if;
  if ids is null then
    return null;
  end if;
  insert into changes (source, tournament_ids) values (tg_table_name, ids) returning id into noted;
  if noted % 256 = 0 then
    delete from changes where id in (
      select id from changes where noted_at < now() - interval '10 minutes' for update skip locked
    );
  end if;
  perform pg_notify('potkeeper', 'change');
  return null;
end $$;

-- A tournament's other tables, and its players' profiles, are only ever written along with its own row.
do $$
declare
  followed record;
  operation text;
begin
  for followed in
    select * from (values ('tournaments', 'id'), ('tournament_replays', 'tournament_id')) as tables (name, tournament)
  loop
    foreach operation in array array['insert', 'update', 'delete'] loop
      execute format(
        'create trigger %I after %s on %I referencing %s table as written for each statement execute function note_tournament_change(%L)',
        'note_' || operation, operation, followed.name, case operation when 'delete' then 'old' else 'new' end,
        followed.tournament
      );
    end loop;
  end loop;
end $$;
