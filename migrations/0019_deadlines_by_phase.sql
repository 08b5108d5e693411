-- The next deadlines of one phase, and the end of two indexes that nothing reads.

alter table waits add column lobby_phase text;
comment on column waits.lobby_phase is 'The phase that its lobby was in when the game was asked.';
update waits set lobby_phase = phase from lobbies where id = lobby_id;

-- A new phase is a new state, whose waits are asked for and written afresh. So no event has to keep this up.
create function note_wait_phase() returns trigger language plpgsql as $$
begin
  new.lobby_phase := (select phase from lobbies where id = new.lobby_id);
  return new;
end $$;
create trigger note_phase before insert on waits for each row execute function note_wait_phase();

create index waits_phase_deadline on waits (lobby_phase, least(due_at, forfeit_at), lobby_id);

-- The leaderboard's orders have exact indexes: profiles_by_wins and profiles_by_game_wins.
drop index profiles_wins, profiles_game_wins;
