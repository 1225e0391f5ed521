/** Reads fields out of stored states, and matches and orders records by them. It does no I/O, and is not for games. */
@NullMarked
package dev.meshkeep.query.engine;

import org.jspecify.annotations.NullMarked;
