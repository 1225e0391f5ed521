/** Patches of an entity, and messages as records. */
@NullMarked
package dev.meshkeep.schemas.entity;

import org.jspecify.annotations.NullMarked;
