/** Interactive queries: reads from the partitions' stores, on this instance or another. */
@NullMarked
package dev.meshkeep.checkpoint.query;

import org.jspecify.annotations.NullMarked;
