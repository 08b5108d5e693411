-- What the API filters and orders lobbies by

create index lobbies_pot on lobbies (pot, id);
-- Tokens differ in their decimals, so all the pots of one may sort behind all those of another.
create index lobbies_token_pot on lobbies (token, pot, id);
create index lobbies_opened on lobbies (opened_at, id);

-- A sync writes most lobbies once they have resolved, and most games give no key: these two cost it little.
create index lobbies_phase_pot on lobbies (phase, pot, id) where phase <> 'RESOLVED';
create index lobbies_key on lobbies (key, id)
  where key <> '0x0000000000000000000000000000000000000000000000000000000000000000';

create index invitees_address on invitees (address, lobby_id);

drop index waits_deadline;
create index waits_deadline on waits (least(due_at, forfeit_at), lobby_id);

-- Every event pays for this one, so its key is 8 bytes and not 66. Hash partitioning keeps the function from changing.
create index events_transaction on events (hashtextextended(transaction_hash, 0));
