/** Worlds in Avro container files, and the folder of scheduled ones. */
@NullMarked
package dev.meshkeep.history.snapshot;

import org.jspecify.annotations.NullMarked;
