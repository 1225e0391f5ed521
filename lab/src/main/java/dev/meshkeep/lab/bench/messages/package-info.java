/** {@code meshkeep bench messages}: messages between workers, beside an outbox table in PostgreSQL. */
@NullMarked
package dev.meshkeep.lab.bench.messages;

import org.jspecify.annotations.NullMarked;
