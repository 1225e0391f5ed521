/** Reads of many containers, from RocksDB and from PostgreSQL. */
@NullMarked
package dev.meshkeep.lab.bench.reads;

import org.jspecify.annotations.NullMarked;
