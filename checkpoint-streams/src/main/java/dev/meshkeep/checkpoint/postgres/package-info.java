/** The world and its history in PostgreSQL. */
@NullMarked
package dev.meshkeep.checkpoint.postgres;

import org.jspecify.annotations.NullMarked;
