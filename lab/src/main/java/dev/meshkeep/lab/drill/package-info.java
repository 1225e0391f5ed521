/** Fault drills: real processes are killed, and a checker judges what is left. */
@NullMarked
package dev.meshkeep.lab.drill;

import org.jspecify.annotations.NullMarked;
