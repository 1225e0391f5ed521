-- The schemas that states point to, so that the world can be imported from here after Kafka is lost.
create table state_schema (
    key text primary key,
    assignment bytea not null,
    position bigint generated always as identity
);
