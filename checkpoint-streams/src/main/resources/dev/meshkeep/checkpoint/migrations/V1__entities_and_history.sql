create table entity (
    key            text collate "C" not null,
    type_name      text collate "C" not null,
    type_id        bigint not null,
    scene_id       bigint not null,
    name           text not null,
    scope          text collate "C" not null,
    container      text collate "C" not null,
    part           text collate "C" not null,
    carrier        text collate "C" not null,
    x              real not null,
    y              real not null,
    z              real not null,
    qx             real not null,
    qy             real not null,
    qz             real not null,
    qw             real not null,
    vx             real not null,
    vy             real not null,
    vz             real not null,
    server_driven  boolean not null,
    owned          boolean not null,
    stowed         boolean not null,
    wreck          boolean not null,
    state          bytea not null,
    epoch          bigint not null,
    version        bigint not null,
    change         text not null,
    saved_by       text not null,
    reason         text not null,
    atomic_save    jsonb,
    holder         bigint not null,
    sequence       bigint not null,
    unloaded_under bigint not null,
    saved_at_ms    bigint not null,
    logged_at_ms   bigint not null,
    log_offset     bigint not null,
    digest         bigint not null,
    -- An import may bring any number as a time, and no value may stall the projection.
    saved_at       timestamptz generated always as
                       (to_timestamp(least(greatest(saved_at_ms, 0), 253402300799000) / 1000.0::float8)) stored,
    logged_at      timestamptz generated always as (to_timestamp(logged_at_ms / 1000.0::float8)) stored
) with (fillfactor = 70); -- With room in its page, a save that does not move an entity touches no index.

create table history (like entity including generated, primary key (key, log_offset));
create index history_by_time on history (logged_at_ms);

alter table entity add primary key (key);
create index entity_by_container on entity (container, key) where carrier = '';
create index entity_by_carrier on entity (carrier, key) where carrier <> '';
create index entity_by_scope on entity (scope);

create table fenced (incarnation bigint primary key);

create table erased (key_hash text not null, erased_at_ms bigint not null, primary key (key_hash, erased_at_ms));

create table progress (
    topic       text not null,
    partition   integer not null,
    next_offset bigint not null,
    primary key (topic, partition)
);

create table projection (
    only_row         boolean primary key default true check (only_row),
    world_id         text not null default '',
    complete         boolean not null default false,
    halted           text not null default '',
    writer           bigint not null default 0,
    writer_seen_at   timestamptz not null default now(),
    synced_at_ms     bigint not null default 0,
    history_since_ms bigint not null default 0,
    history_until_ms bigint not null default 0,
    pruned_until_ms  bigint not null default 0
);
insert into projection default values;

comment on table entity is 'The newest version of each entity that exists. Written by Meshkeep alone.';
comment on table history is 'Every version that changed more than an entity''s pose or holder, deletes included.';
comment on table fenced is 'Incarnations that were declared dead. They hold nothing, though entity.holder may name them.';
comment on table erased is 'The SHA-256 of each key whose history was erased.';
comment on table progress is 'How far each Kafka partition has been applied. It is committed with the rows.';
comment on table projection is 'Which world this is, whether all of it is here yet, and which process writes it.';
