CREATE TABLE object (
    key          text COLLATE "C" PRIMARY KEY,
    id           uuid NOT NULL UNIQUE,
    checksum     bytea NOT NULL CHECK (length(checksum) = 32),
    size         bigint NOT NULL,
    last_read_ms bigint NOT NULL
);

-- An upload writes its chunks before its object's row, so the reference is checked at commit.
CREATE TABLE chunk (
    object_id uuid REFERENCES object (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    number    integer,
    bytes     bytea NOT NULL,
    PRIMARY KEY (object_id, number)
);

-- Baked data is mostly packed already, and compressing it again costs more than it saves.
ALTER TABLE chunk ALTER COLUMN bytes SET STORAGE EXTERNAL;

-- A lease lasts seconds, and losing one costs no more than a second computation.
CREATE UNLOGGED TABLE lease (
    key     text COLLATE "C" PRIMARY KEY,
    holder  text NOT NULL,
    ends_at timestamptz NOT NULL
);
