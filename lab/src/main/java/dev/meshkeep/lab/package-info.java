/** The commands that the lab adds to {@code meshkeep}. Nothing in production depends on the lab. */
@NullMarked
package dev.meshkeep.lab;

import org.jspecify.annotations.NullMarked;
