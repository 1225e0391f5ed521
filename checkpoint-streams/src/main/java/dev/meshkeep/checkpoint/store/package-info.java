/** One partition's state: a bounded heap cache in front of RocksDB, which only ever gets what Kafka has committed. */
@NullMarked
package dev.meshkeep.checkpoint.store;

import org.jspecify.annotations.NullMarked;
