alter table games add column deck_key_hash hex;
comment on column games.deck_key_hash is 'The keccak256 of a PushFlip''s `verificationKey()`, as in `deck_keys`. Null for any other game, and for one that gave no key.';
