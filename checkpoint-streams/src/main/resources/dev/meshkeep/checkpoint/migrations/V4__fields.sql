-- Only Meshkeep can decode a state, so the projection's writer fills the existing rows, a few at a time.
alter table entity add column fields jsonb, add column fields_digest bigint;

comment on column entity.fields is 'The declared fields of the state. Null until they are filled in, and where the state cannot be read.';
comment on column entity.fields_digest is 'Tells Meshkeep whether the fields are those of the present state.';
