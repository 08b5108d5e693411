-- What subscriptions follow. Triggers write the journal, so that no writer can forget to.

create table changes (
  id bigint generated always as identity primary key,
  xid xid8 not null default pg_current_xact_id(),
  noted_at timestamptz not null default now(),
  source text not null,
  lobby_ids bigint[]
);
create index changes_xid on changes (xid);
comment on table changes is 'The last ten minutes or more of writes that a subscription may have to show: a row for each statement.';
comment on column changes.id is 'Rises in the order of writing, which is not that of committing.';
comment on column changes.xid is 'Its transaction. A reader takes the rows that its last snapshot could not see.';
comment on column changes.noted_at is 'When that transaction began.';
comment on column changes.source is 'The table that was written.';
comment on column changes.lobby_ids is 'The lobbies whose rows were written. Null if they belong to none.';

create function note_change() returns trigger language plpgsql as $$
declare
  ids bigint[];
  noted bigint;
begin
  if not exists (select from written) then
    return null;
  elsif tg_argv[0] = 'id' then
    select array_agg(id) into ids from written;
  elsif tg_argv[0] = 'lobby_id' then
    select array_agg(distinct lobby_id) into ids from written;
  end if;
  insert into changes (source, lobby_ids) values (tg_table_name, ids) returning id into noted;
  if noted % 256 = 0 then
    delete from changes where id in (
      select id from changes where noted_at < now() - interval '10 minutes' for update skip locked
    );
  end if;
  perform pg_notify('potkeeper', 'change');
  return null;
end $$;

create table takebacks (
  reader text not null,
  revision bigint not null,
  lobby_id bigint,
  game address,
  token address,
  opener address,
  key hex,
  opened_at bigint,
  phases text[],
  accounts text[],
  kinds text[],
  taken_at timestamptz not null default now()
);
create index takebacks_revision on takebacks (reader, revision);
comment on table takebacks is 'Each lobby that a reorg took something from, as it was before. A rebuild leaves it alone.';
comment on column takebacks.reader is '`projection` if it lost events, or `replay` if it lost divergences.';
comment on column takebacks.revision is 'That reader''s revision when it went back.';
comment on column takebacks.lobby_id is 'The lobby. Null if the listing of a game or a token was taken back.';
comment on column takebacks.game is 'Its game.';
comment on column takebacks.token is 'Its token.';
comment on column takebacks.opener is 'Who opened it.';
comment on column takebacks.key is 'Its key.';
comment on column takebacks.opened_at is 'When it opened, in Unix seconds.';
comment on column takebacks.phases is 'The phases that it had been in since the fork.';
comment on column takebacks.accounts is 'Whom it had invited, seated, waited for, owed or paid.';
comment on column takebacks.kinds is 'The kinds of the divergences that it lost.';
comment on column takebacks.taken_at is 'When the reader went back.';

-- A lobby's other tables are only ever written along with one of these.
do $$
declare
  followed record;
  operation text;
begin
  for followed in
    select * from (values
      ('lobbies', 'id'), ('observations', 'lobby_id'), ('replays', 'lobby_id'), ('replay_divergences', 'lobby_id'),
      ('stuck_lobbies', 'lobby_id'), ('duties', 'lobby_id'), ('duty_attempts', 'lobby_id'), ('takebacks', 'lobby_id'),
      ('games', ''), ('tokens', ''), ('listings', '')
    ) as tables (name, lobby)
  loop
    foreach operation in array array['insert', 'update', 'delete'] loop
      execute format(
        'create trigger %I after %s on %I referencing %s table as written for each statement execute function note_change(%L)',
        'note_' || operation, operation, followed.name, case operation when 'delete' then 'old' else 'new' end,
        followed.lobby
      );
    end loop;
  end loop;
end $$;

create sequence find_numbers;
create table finds (
  position bigint not null,
  kind text not null,
  found bigint not null default nextval('find_numbers'),
  cured bigint,
  fingerprint text,
  primary key (position, kind)
);
create unique index finds_found on finds (found);
create index finds_cured on finds (cured) where cured is not null;
comment on table finds is 'The order in which divergences were found, which is not that of the log. A rebuild leaves it alone.';
comment on column finds.position is 'The divergence''s position.';
comment on column finds.kind is 'Its kind.';
comment on column finds.found is 'Rises with each find. Their writers hold the replay''s cursor, so they commit in this order.';
comment on column finds.cured is 'From the same numbers, for when it was resolved.';
comment on column finds.fingerprint is 'A divergence that is written again with the same one is no news. Null once it is resolved or taken back.';

create function fingerprint(divergence replay_divergences) returns text language sql stable return concat_ws(
  ' ', divergence.transaction_hash, divergence.engine_build,
  case when divergence.kind = 'PREVIEW' then divergence.instruction end
);

insert into finds (position, kind, fingerprint)
select position, kind, case when resolved_at is null then fingerprint(divergence) end
from replay_divergences divergence order by position, kind;
update finds set cured = found where fingerprint is null;

create function note_find() returns trigger language plpgsql as $$
begin
  if tg_op = 'INSERT' then
    insert into finds (position, kind, fingerprint) values (new.position, new.kind, fingerprint(new))
    on conflict (position, kind) do update set found = excluded.found, cured = null, fingerprint = excluded.fingerprint
    where finds.fingerprint is distinct from excluded.fingerprint;
  end if;
  if new.resolved_at is not null then
    update finds set cured = nextval('find_numbers'), fingerprint = null
    where position = new.position and kind = new.kind and cured is null;
  end if;
  return null;
end $$;
create trigger note_find after insert or update of resolved_at on replay_divergences
for each row execute function note_find();
