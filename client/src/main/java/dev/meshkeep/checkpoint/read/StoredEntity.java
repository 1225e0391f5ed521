package dev.meshkeep.checkpoint.read;

import dev.meshkeep.schemas.event.EntityRecord;

/** The newest version of an entity that exists. Its holder is 0 unless that incarnation is alive. */
public record StoredEntity(String key, EntityRecord record) {}
