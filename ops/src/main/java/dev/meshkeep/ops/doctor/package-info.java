/** Checks what a deployment stands on, and prints what an administrator must create. */
@NullMarked
package dev.meshkeep.ops.doctor;

import org.jspecify.annotations.NullMarked;
