-- The columns of entity are kept, so that a message is read back, and goes into the history, as any other version does.
create table message (
    like history including generated,
    recipient    text collate "C" not null,
    sender       text collate "C" not null,
    message_type text collate "C" not null,
    status       text not null,
    primary key (key)
);
create index message_by_recipient on message (recipient);

comment on table message is 'Waiting messages, timers and dead letters, and those of backends while a repeat is recognised. Written by Meshkeep alone.';
comment on column message.status is 'WAITING, SCHEDULED, RETURNING, DEAD, HANDLED, DISCARDED, or RESERVED for the note of an idempotency key.';
