alter table games add column has_transcripts boolean not null default false;
comment on column games.has_transcripts is 'Whether it answers ERC-165 for the preview of committed transcripts, so that the keeper settles it.';
