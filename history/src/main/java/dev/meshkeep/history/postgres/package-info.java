/** The past as the projection's history table keeps it. */
@NullMarked
package dev.meshkeep.history.postgres;

import org.jspecify.annotations.NullMarked;
