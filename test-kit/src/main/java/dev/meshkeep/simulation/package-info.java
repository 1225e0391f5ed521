/** A seeded game under seeded faults, with the guarantees checked after every step. */
@NullMarked
package dev.meshkeep.simulation;

import org.jspecify.annotations.NullMarked;
