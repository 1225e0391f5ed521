/** How entities come to a worker, change together, and go to another. */
@NullMarked
package dev.meshkeep.worker.internal.ownership;

import org.jspecify.annotations.NullMarked;
