/** A seeded game under seeded faults, with the guarantees checked after every step. */
@NullMarked
package dev.meshkeep.lab.simulation;

import org.jspecify.annotations.NullMarked;
