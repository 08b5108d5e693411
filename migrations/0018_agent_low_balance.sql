alter table keeper_keys add column own_low_balance uint;
comment on column keeper_keys.own_low_balance is 'The `lowBalance` of a dealer or the House, in wei, as its last leader had it. Null for a keeper''s key.';
