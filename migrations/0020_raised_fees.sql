comment on column keeper_transactions.reserved is 'What is set aside for it, in wei: its expected gas at the highest fee that it has offered for a duty, and else at its first.';
