/** What is done to an entity's record: copies, poses and patches. */
@NullMarked
package dev.meshkeep.schemas.entity;

import org.jspecify.annotations.NullMarked;
