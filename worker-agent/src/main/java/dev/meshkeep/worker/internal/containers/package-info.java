/** The containers that an incarnation leases, and their restores. */
@NullMarked
package dev.meshkeep.worker.internal.containers;

import org.jspecify.annotations.NullMarked;
