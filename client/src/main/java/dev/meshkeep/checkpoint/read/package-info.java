/** Reads that take no ownership, behind one interface for RocksDB and Postgres. */
@NullMarked
package dev.meshkeep.checkpoint.read;

import org.jspecify.annotations.NullMarked;
