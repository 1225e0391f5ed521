/** Queries on the fields that types declare, as backends and workers make them. */
@NullMarked
package dev.meshkeep.query;

import org.jspecify.annotations.NullMarked;
