/** What is done to an entity's record: copies and patches, and messages as records. */
@NullMarked
package dev.meshkeep.schemas.entity;

import org.jspecify.annotations.NullMarked;
