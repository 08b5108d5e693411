-- What the keeper must look at next, of tournaments

create table tournament_agenda (
  tournament_id bigint primary key,
  due_at bigint,
  revision bigint not null default 0
);
insert into tournament_agenda (tournament_id, due_at)
  select id, 0 from tournaments where ended_at is null or held > 0 or escrowed > 0;
create index tournament_agenda_due on tournament_agenda (due_at) where due_at is not null;
comment on table tournament_agenda is 'When the keeper must next look at each tournament that is live, or holds money or a profile.';
comment on column tournament_agenda.tournament_id is 'The tournament.';
comment on column tournament_agenda.due_at is 'The chain time at which something may fall due. 0: it or one of its lobbies has changed. Null: only a change can make anything due.';
comment on column tournament_agenda.revision is 'Rises with each change, so that a look at an older state does not count.';

-- Every event of a tournament writes its row. One that a reorg took away may still have duties to close.
create function put_tournament_on_agenda() returns trigger language plpgsql as $$
begin
  if tg_op <> 'DELETE' and (new.ended_at is null or new.held > 0 or new.escrowed > 0) then
    insert into tournament_agenda (tournament_id, due_at) values (new.id, 0)
    on conflict (tournament_id) do update set due_at = 0, revision = tournament_agenda.revision + 1;
  else
    update tournament_agenda set due_at = 0, revision = revision + 1 where tournament_id = coalesce(new.id, old.id);
  end if;
  return null;
end $$;
create trigger put_on_agenda after insert or update or delete on tournaments
  for each row execute function put_tournament_on_agenda();

-- The keeper's record

alter table duties add column tournament_id bigint;
create index duties_tournament on duties (tournament_id, number) where tournament_id is not null;
comment on column duties.tournament_id is 'The tournament, for a call to the tournaments'' contract. Null for a lobby''s duty.';
comment on column duties.lobby_id is 'The lobby. For a tournament''s duty, the lobby whose result it records, and else 0.';
comment on column duties.lane is 'MOVE: it moves a live lobby or tournament on. PROBE: the same, on the chance that the chain allows it. PAYMENT: it pays a player, or sends a profile home.';
comment on column duties.player is 'Whom it skipped, forfeited or paid, or whose profile it sent home.';
comment on column duties.game is 'The lobby''s or the tournament''s game.';
comment on column duties.token is 'The lobby''s or the tournament''s token.';
comment on column duties.amount is 'What is at stake: the pot or the pool for a move, and the sum for a payment.';

alter table duty_attempts add column tournament_id bigint;
create index duty_attempts_tournament on duty_attempts (tournament_id) where tournament_id is not null;
comment on column duty_attempts.tournament_id is 'For a try that was sent, the tournament whose budget pays: for its own calls, and for the moves of its lobbies.';
