create table unconfirmed_rollback (
    key        text collate "C" not null,
    log_offset bigint not null,
    primary key (key, log_offset)
);

comment on table unconfirmed_rollback is 'The versions that rollbacks have written, until all of them are known to be here. An import leaves them out.';
